package dev.perch.internal.operations;

import software.amazon.awssdk.services.lambda.LambdaClient;

/** Pauses and resumes the worker through its event source mapping. Receiving goes on regardless. */
public final class WorkerSwitch {
  private final LambdaClient lambda;
  private final String mappingId;

  public WorkerSwitch(Deployment deployment) {
    lambda =
        deployment
            .platform()
            .aws()
            .client(LambdaClient.SERVICE_METADATA_ID, LambdaClient.builder());
    mappingId = deployment.settings().text("WorkerEventSourceId");
  }

  public boolean isPaused() {
    return lambda.getEventSourceMapping(get -> get.uuid(mappingId)).state().startsWith("Disabl");
  }

  public void setPaused(boolean paused) {
    if (isPaused() != paused) {
      lambda.updateEventSourceMapping(update -> update.uuid(mappingId).enabled(!paused));
    }
  }
}
