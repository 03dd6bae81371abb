# shellcheck shell=bash
# What the launchers of the tarball and of the checkout share. They set SKEP_HOME, and source this.
export SKEP_HOME
java=${JAVA_HOME:+$JAVA_HOME/bin/}java
# shellcheck source=distribution/bin/hive-options.sh
source "${BASH_SOURCE[0]%/*}/hive-options.sh"
# shellcheck source=distribution/bin/class-sharing.sh
source "${BASH_SOURCE[0]%/*}/class-sharing.sh"

# fail MESSAGE [STATUS]
fail() {
  echo "metastore: $1" >&2
  exit "${2:-1}"
}

# jars_in DIRECTORY: prints a class path. Java's star would order it by the file system, and an archive fits only one order.
jars_in() {
  local LC_ALL=C IFS=:
  local jars=("$1"/*.[jJ][aA][rR])
  echo "${jars[*]}"
}

# launch CLASS_PATH CLASS [ARGUMENT]...: becomes the JVM.
launch() {
  # Java names files in the locale's encoding, and the C locale cannot name a partition like k=订单.
  if [[ $(locale charmap 2>/dev/null) != UTF-8 ]]; then
    export LC_ALL=C.UTF-8
  fi

  # Names that move are soon followed, and an idle connection's thread keeps no large buffer.
  local options=(-Dsun.net.inetaddr.ttl=2 -Dsun.net.inetaddr.negative.ttl=2 -Djdk.nio.maxCachedBufferSize=16384)
  local commands='add-file-system|check|completion|copy|demo|describe|doctor|dropped|grant|grants|history|ls|owner|purge|relocate|repair|restore|revoke|role|search|undrop'
  local is_server=false
  # Only for the server: this exits with 3, which from a command means that it has done what it could.
  if [[ $2 == Main && ! " ${*:3} " =~ \ ($commands)\  ]]; then
    is_server=true
    options+=(-XX:+ExitOnOutOfMemoryError)
    add_hives_options
  elif [[ $2 == SchemaTool ]]; then
    add_hives_options
  fi

  local lib=${1%/*} own_jars=$1
  if [[ $1 == *.jar ]]; then
    lib+=/lib
  else
    own_jars=$(jars_in "$lib")
  fi
  share_classes "$is_server" 2>/dev/null

  # File systems come after SKEP_CLASSPATH, so that a site's own connector wins.
  local class_path="$own_jars${SKEP_CLASSPATH:+:$SKEP_CLASSPATH}:$lib/s3/*:$lib/azure/*:$lib/gcs/*"
  add_hives_class_path

  # JAVA_OPTS is split into words, and its stars are not file patterns.
  set -f
  # shellcheck disable=SC2086
  exec "$java" -Dlogback.configurationFile="$SKEP_HOME/conf/logback.xml" "${options[@]}" ${JAVA_OPTS:-} \
    -cp "$class_path" "dev.skep.metastore.cli.$2" "${@:3}"
}

command -v "$java" >/dev/null || fail "There is no $java. Install JDK 17 or later, or correct JAVA_HOME."
