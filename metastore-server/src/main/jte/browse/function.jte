@import dev.skep.metastore.catalog.describe.Heading
@import dev.skep.metastore.config.Secrets
@import dev.skep.metastore.console.*
@import dev.skep.metastore.model.Constants
@import java.time.Instant
@import org.apache.hadoop.hive.metastore.api.*
@param Visit visit
@param Function function
@template.layout(visit = visit, title = function.getDbName() + "." + function.getFunctionName(), section = "browse", content = @`
  <header class="page-head">
    <div>
      @template.parts.crumbs(database = visit.database())
      <div class="row"><h1>${function.getFunctionName()}</h1><span class="badge">Function</span></div>
    </div>
  </header>
  <section class="card">
    <h2>Details</h2>
    <dl class="facts">
      <dt>Class</dt><dd><code>${function.getClassName()}</code></dd>
      @if(function.isSetOwnerName())<dt>Owner</dt><dd>${Heading.owner(function.getOwnerName(), function.getOwnerType())}</dd>@endif
      @if(function.getCreateTime() > 0)<dt>Created</dt><dd>${Words.time(Instant.ofEpochSecond(function.getCreateTime()))}</dd>@endif
      @for(int i = 0; i < function.getResourceUrisSize(); i++)
        !{ResourceUri resource = function.getResourceUris().get(i);}
        <dt>${resource.isSetResourceType() ? Words.capital(Constants.words(resource.getResourceType())) : "File"}</dt>
        <dd>@if(resource.isSetUri())<code>${Secrets.hideInLocation(resource.getUri())}</code>@endif</dd>
      @endfor
    </dl>
  </section>
`)
