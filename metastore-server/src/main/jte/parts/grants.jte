@import dev.skep.metastore.console.*
@import dev.skep.metastore.model.Constants
@import java.time.Instant
@import java.util.List
@import org.apache.hadoop.hive.metastore.api.*
@param String label
@param List<HiveObjectPrivilege> grants
@param java.util.function.Function<HiveObjectPrivilege, String> revokeLink
!{boolean offersRevoke = grants.stream().anyMatch(grant -> !revokeLink.apply(grant).isEmpty());}
<div class="scroll" tabindex="0" role="region" aria-label="${label}">
  <table>
    <thead><tr><th scope="col">Holder</th><th scope="col">Privilege</th><th scope="col">On</th><th scope="col">Granted by</th><th scope="col">Granted</th>@if(offersRevoke)<th scope="col"><span class="unseen">Action</span></th>@endif</tr></thead>
    <tbody>
      @for(HiveObjectPrivilege grant : grants)
        !{HiveObjectRef on = grant.getHiveObject();}
        !{PrivilegeGrantInfo info = grant.getGrantInfo();}
        <tr>
          <th scope="row"><span class="badge">${Constants.words(grant.getPrincipalType())}</span> ${grant.getPrincipalName()}</th>
          <td>${info.getPrivilege()}@if(info.isGrantOption()) <span class="badge info">with grant option</span>@endif</td>
          <td>${on.getObjectType() == HiveObjectType.GLOBAL ? "everything" : on.isSetColumnName() ? "column " + on.getColumnName() : "the " + Constants.words(on.getObjectType())}@if(on.getPartValuesSize() > 0) in ${on.getPartValues().toString()}@endif</td>
          <td>${info.getGrantor()}</td>
          <td class="muted">@if(info.getCreateTime() > 0)@template.parts.time(Instant.ofEpochSecond(info.getCreateTime()))@endif</td>
          @if(offersRevoke)<td class="number">@if(!revokeLink.apply(grant).isEmpty())<a class="button small" href="${revokeLink.apply(grant)}" aria-label="Revoke ${info.getPrivilege()} from ${grant.getPrincipalName()}">Revoke</a>@endif</td>@endif
        </tr>
      @endfor
    </tbody>
  </table>
</div>
