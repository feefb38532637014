# Whom Perch receives from, beside Bird, and where it forwards events.
# Run perch configure after a change, which writes them and their permissions into template.yaml.

# providers:
#   stripe: {preset: stripe, mode: live}

# destinations:
#   crm:
#     url: https://crm.example.com/hooks/bird
#     providers: [bird]
#     types: [sms.*, email.bounced]
#   archive:
#     queue: arn:aws:sqs:{{region}}:123456789012:archive.fifo
#     providers: [bird]
#   bus:
#     eventBus: default
#     providers: [bird]

# deadlines:
#   otp: {after: 2m, types: [sms.accepted], tags: {flow: otp}}
