# What bin/varve and examples/run share. Set $home, the checkout or unpacked archive, before
# sourcing this. Everything here writes to standard error only.

fail() {
  echo "varve: $*" >&2
  exit 1
}

if [ -n "${JAVA_HOME:-}" ]; then
  java=$JAVA_HOME/bin/java
  [ -x "$java" ] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java."
else
  java=$(command -v java) || fail "Java 17 or later is needed. Install it, or set JAVA_HOME."
fi

# Java decodes arguments and file names by the locale, and as ASCII if that is C or not installed.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-}}} in
  *.[!Uu]*) ;;
  *) export LC_ALL=C.UTF-8 ;;
esac

# SQLite, zstd and DuckDB load native code, and Arrow uses direct buffers. Without these flags
# JDK 24 and later print warnings.
java_flags='--enable-native-access=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED
  -Dsun.misc.unsafe.memory.access=allow -XX:-UsePerfData'

# Sets $lib to a directory of the jars that the module $1 needs, building them if need be.
build() {
  builds=$home/target/launcher/$1
  is_built || (build_alone "$1") || exit 1
  read -r lib <"$builds/current"
  lib=$builds/$lib
}

# A directory is newer than the build if a file has left it.
is_built() {
  [ -f "$builds/current" ] &&
    [ -z "$(find "$home/pom.xml" "$home"/*/pom.xml "$home"/*/src/main -newer "$builds/current")" ]
}

# Builds a copy of the sources, so that neither a running command nor the developer's own Maven
# sees its jars change.
build_alone() {
  command -v mvn >/dev/null || fail "Maven is needed to build from a checkout. Install it."
  mkdir -p "$builds" || exit 1
  waited=0
  until ln -s "$$" "$builds/lock" 2>/dev/null; do
    [ -w "$builds" ] || fail "cannot build, because $builds is not writable."
    if owner=$(readlink "$builds/lock") && ! kill -0 "$owner" 2>/dev/null; then
      rm -f "$builds/lock"
    else
      [ $((waited += 1)) != 60 ] ||
        echo "varve: still waiting for process $owner. If that is no build, remove $builds/lock." >&2
      sleep 1
    fi
  done
  work=$builds/work-$$
  trap 'rm -rf "$work" "$builds/lock"' EXIT
  trap 'exit 1' HUP INT TERM
  is_built && return
  echo "varve: building $1; this happens once after each change to the sources." >&2
  jars=lib-$(date +%s)-$$
  mkdir -p "$work/$jars" && echo "$jars" >"$work/current" || exit 1
  (cd "$home" && tar -cf - .mvn pom.xml ./*/pom.xml ./*/src/main src/*/pom.xml src/*/src/main) |
    tar -xf - -C "$work"
  if ! (cd "$work" && mvn --batch-mode --quiet --projects "$1" --also-make -Dmaven.test.skip \
    -Dassembly.skipAssembly -DincludeScope=runtime -Dmdep.outputFile=target/classpath \
    package dependency:build-classpath) </dev/null >"$work/log" 2>&1; then
    cat "$work/log" >&2
    fail "the build failed."
  fi
  cp "$work/$1"/target/*.jar "$work/$jars" &&
    tr : '\0' <"$work/$1/target/classpath" | xargs -0 -I {} cp {} "$work/$jars" || exit 1
  previous=$(cat "$builds/current" 2>/dev/null)
  mv "$work/$jars" "$work/current" "$builds" || exit 1
  [ -z "$previous" ] || rm -rf "${builds:?}/$previous"
}

# build_beside PRODUCT MODULE: builds an example that downloads another product, and sets $classpath.
build_beside() {
  classpath=${VARVE_CLASSPATH:-}
  [ -z "$classpath" ] || return 0
  echo "varve: building the $1 example; the first time, this downloads $1." >&2
  (cd "$home" && mvn --batch-mode --quiet -Pinterop --projects "$2" --also-make \
    -DincludeScope=runtime -Dmdep.outputFile=target/classpath \
    compile dependency:build-classpath) </dev/null >&2 || fail "the build failed."
  classpath=$home/$2/target/classes:$(cat "$home/$2/target/classpath")
}
