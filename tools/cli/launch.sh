# What the checkout's ./perch and the archive's bin/perch share. Each sets $home, and reads this file.

java=${JAVA_HOME:+$JAVA_HOME/bin/}java

fail() {
  echo "$1" >&2
  exit 1
}

main=dev.perch.internal.cli.Perch
tuning='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC'

# Takes the class path, and then the command's arguments.
launch() {
  classpath=$1
  shift
  # In the plain C locale, Java would garble arguments that are not ASCII.
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac
  # shellcheck disable=SC2086 # Options come in lists.
  exec "$java" $tuning -Dhttp.maxConnections=64 -Dsun.net.httpserver.nodelay=true ${JAVA_OPTS-} \
    -Dperch.home="$home" -cp "$classpath" "$main" "$@"
}

command -v "$java" >/dev/null || fail "Perch needs a JDK, version 17 or newer. There is no $java; install one, or set JAVA_HOME."

case "${1-}: $* " in
  *" -h "* | *" --help "*) uses_node= ;;
  dev:* | demo:*) uses_node=yes ;;
  bench:*) uses_node=${PERCH_CHECKOUT-} ;;
  *) uses_node= ;;
esac
if [ "$uses_node" ]; then
  command -v node >/dev/null || fail "perch $1 needs Node.js 20 or newer for its local DynamoDB. It is not on the PATH."
  [ "$(node -p 'parseInt(process.versions.node)')" -ge 20 ] ||
    fail "perch $1 needs Node.js 20 or newer for its local DynamoDB. The PATH has $(node --version)."
fi
