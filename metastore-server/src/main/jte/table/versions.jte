@import dev.skep.metastore.model.Slice
@import dev.skep.metastore.console.*
@import dev.skep.metastore.messages.TableHistory
@import dev.skep.metastore.messages.TableHistory.*
@import dev.skep.metastore.model.Constants
@import java.time.Instant
@param Visit visit
@param TableHistory history
@param Slice<Version> versions
@param TableFrame frame
!{boolean offersRestore = frame != null && frame.offersRestore();}
!{boolean isOne = !visit.text("version").isEmpty();}
@for(String note : history.notes())<p class="notice warn">${note}</p>@endfor
@if(isOne)<p><a href="${visit.link("version", "")}">Show all versions</a></p>@endif
<ol class="timeline">
  @for(Version version : versions.items())
    <li class="card">
      <div class="card-head">
        <div class="row">
          <h2><a href="${visit.link("version", version.number(), "page", "")}">Version ${version.number()}</a></h2>
          <span class="badge ${switch (version.action()) { case CREATED, UNDROPPED -> "good"; case DROPPED -> "bad"; case GRANTS -> "plum"; case UNRECORDED, EXPIRED -> ""; default -> "info"; }}">${Constants.words(version.action())}</span>
          <span class="muted small">
            @if(version.at() == null)
              ${version.action() == Action.EXPIRED ? "Older changes have expired." : "Made by a release that kept no history."}
            @else
              by <strong>${version.user() == null ? "an unnamed client" : version.user()}</strong>@if(version.user() != null && !Boolean.TRUE.equals(version.verified())) (not logged in)@endif,
              @template.parts.time(Instant.ofEpochMilli(version.at()))
            @endif
          </span>
        </div>
        @if(offersRestore && (isOne || version.number() < history.versions().get(0).number()) && version.action() != Action.DROPPED)
          <a class="button small" href="${Links.to("/change/restore", frame.name(), "version", version.number())}" aria-label="Restore version ${version.number()}">Restore</a>
        @endif
      </div>
      @if(version.changes().size() > 12 && !isOne)
        @template.parts.diff(version.changes().subList(0, 8))
        <p class="small"><a href="${visit.link("version", version.number(), "page", "")}">Show all ${Words.count(version.changes().size(), "line")} of version ${version.number()}</a></p>
      @elseif(!version.changes().isEmpty())
        @template.parts.diff(version.changes())
      @endif
      @if(version.at() != null)
        <p class="hint">${Words.time(Instant.ofEpochMilli(version.at()))} · ${version.call()} from ${version.address()}</p>
      @endif
    </li>
  @endfor
</ol>
@if(versions.pages() > 1)@template.parts.pager(visit, versions, "version")@endif
@if(!history.namesakes().isEmpty())
  <section class="card" id="namesakes">
    <h2>Other tables that had this name</h2>
    <ul class="list">
      @for(Subject other : history.namesakes())
        <li class="row">
          <a href="${Links.to("/table/history", visit.table(), "id", other.id())}">${other.database()}.${other.name()}</a>
          @if(other.dropped())<span class="badge bad">dropped</span>@endif
          @if(other.changedAt() != null)<span class="muted small">@template.parts.time(Instant.ofEpochMilli(other.changedAt()))</span>@endif
        </li>
      @endfor
    </ul>
  </section>
@endif
