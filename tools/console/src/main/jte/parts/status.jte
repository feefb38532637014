@import dev.perch.internal.console.view.Words
@param String status
@if(status != null)<span class="badge ${Words.tone(status)}">${status}</span>@endif
