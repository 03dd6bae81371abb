# shellcheck shell=bash disable=SC2154
# Has the JVM map Skep's classes from an archive. Whatever fails here only makes a start slower.

# share_classes IS_SERVER: adds to launch's options. A server that finds no archive is told to make one.
# It covers only own_jars. They begin the class path, and the JVM allows any others after them.
share_classes() {
  local jdk cache key archive list
  local conflicts=' @|-Xshare|-Xbootclasspath|SharedArchive|ArchiveClasses|LoadedClassList|AOT|OptionsFile|UseZGC'
  conflicts+='|UseCompressed|CompactObjectHeaders|ObjectAlignment|java\.system\.class\.loader|-(patch|upgrade|limit)-module'
  # Java 17 can crash when it shows an agent an archived class.
  conflicts+='|-javaagent|-agentlib|-agentpath|-Xrun'
  [[ ! " ${options[*]} ${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}" =~ $conflicts ]] || return 0
  jdk=$(readlink -f "$(command -v "$java")") || return 0
  jdk=${jdk%/bin/java}
  # A JVM without an archive of its own may not know these options.
  [[ -f $jdk/lib/server/classes.jsa ]] || return 0

  if [[ ${SKEP_IMAGE:-} ]]; then
    archive=$lib/classes.jsa
  else
    cache=$(private_directory "${XDG_CACHE_HOME:-${HOME:+$HOME/.cache}}" skep "$1") ||
      cache=$(private_directory "${TMPDIR:-/tmp}" "skep-$EUID" "$1") || return 0
    # The JVM compares only a jar's size and its time of modification, which two builds can share.
    key=$(stat -L -c '%n %s %y %z' "$jdk"/lib/{modules,server/libjvm.so} "${own_jars%%:*}" "$lib"/*.jar | sha256sum) || return 0
    archive=$cache/${key:0:32}.jsa
  fi

  if [[ -f $archive ]]; then
    # The JVM would say on standard output that an archive does not fit.
    options+=("-XX:SharedArchiveFile=$archive" '-Xlog:cds*=off')
    # make-class-archive keeps those that were used last.
    [[ ${SKEP_IMAGE:-} ]] || touch -c "$archive" || true
  elif [[ $1 == true && ! ${SKEP_IMAGE:-} ]] && exec {list}>"$cache/$$.list"; then
    # With no name, the list goes with the server, however that ends.
    rm -f "$cache/$$.list"
    [[ -w /proc/self/fd/$list ]] || return 0
    options+=("-XX:DumpLoadedClassList=/proc/self/fd/$list")
    export SKEP_ARCHIVE_MAKER=${BASH_SOURCE[0]%/*}/make-class-archive SKEP_ARCHIVE_LIST=/proc/self/fd/$list
    export SKEP_ARCHIVE_FILE=$archive SKEP_ARCHIVE_JARS=$own_jars
  fi
}

# private_directory PARENT NAME CREATES: prints its path, if only this user and root can change what it holds.
private_directory() {
  local parent
  # The JVM takes a colon for the end of an archive's path.
  [[ $1 == /* ]] && parent=$(readlink -f "$1") && [[ $parent != *:* ]] || return 1
  if [[ $3 == true && ! -d $parent/$2 ]]; then
    is_guarded "${parent%/*}" && { [[ ! -e $parent ]] || is_guarded "$parent"; } || return 1
    (umask 077 && mkdir -p "$parent/$2")
  fi
  # In this order: once its parents are guarded and it is this user's, nobody else can replace it.
  is_guarded "$parent" && [[ $(stat -c '%u %A' "$parent/$2") == "$EUID drwx--"[-S]--- && -w $parent/$2 ]] && echo "$parent/$2"
}

# is_guarded DIRECTORY: whether no other user can rename or remove this user's files there, or a directory above.
is_guarded() {
  local path=$1 paths=(/) modes mode
  while [[ $path == /?* ]]; do
    paths=("$path" "${paths[@]}")
    path=${path%/*}
  done
  modes=$(stat -c '%u %A' "${paths[@]}") || return 1
  while read -r mode; do
    [[ $mode =~ ^(0|$EUID)\ d(....-..-.|........[tT])$ ]] || return 1
  done <<<"$modes"
}
