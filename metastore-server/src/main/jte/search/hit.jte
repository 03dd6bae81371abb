@import dev.skep.metastore.console.*
@import dev.skep.metastore.messages.SearchResult.*
@import dev.skep.metastore.model.Constants
@import dev.skep.metastore.model.Names
@param Match match
@param String text
!{String own = match.column() != null ? match.column() : match.table() != null ? match.table() : match.database();}
!{String within = (match.catalog().equals(Names.DEFAULT_CATALOG) ? "" : match.catalog() + ".") + (match.table() == null ? "" : match.database() + ".") + (match.column() == null ? "" : match.table() + ".");}
<a class="hit" href="${Links.match(match)}">
  <span class="row"><span><span class="muted">${within}</span><strong>@template.search.marked(own, text)</strong></span><span class="badge">${Constants.words(match.kind())}</span></span>
  @if(match.field() != Field.NAME)<span class="muted small">${Words.capital(Constants.words(match.field()))}: @template.search.marked(match.value(), text)</span>@endif
</a>
