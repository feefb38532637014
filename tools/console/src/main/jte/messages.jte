@import dev.perch.internal.console.view.Paged
@import dev.perch.internal.operations.MessageView
@param String stack
@param Paged<MessageView> messages
@template.parts.layout(stack = stack, title = "Messages", section = "Messages", content = @`
  <h1>Messages</h1>
  <p class="lead">The last month, newest first. Search finds older ones.</p>
  @template.parts.messageTable(messages.items())
  @template.parts.pager(messages)
`)
