@import dev.perch.internal.console.view.Paged
@param Paged<?> page
@if(page.number() > 1 || page.hasNext())
  <nav class="pager" aria-label="Pages of this list">
    @if(page.number() > 1)<a class="button" rel="prev" href="${page.linkTo(page.number() - 1)}">Previous</a>@endif
    <span>Page ${page.number()}</span>
    @if(page.hasNext())<a class="button" rel="next" href="${page.linkTo(page.number() + 1)}">Next</a>@endif
  </nav>
@endif
