# Lucene 10 needs a JDK of 21 or later.
JAVA_HOME=$(printf '%s\n' /usr/lib/jvm/*-2[1-9]-* "${JAVA_HOME:-}" | grep -v -m 1 '[*]')
export JAVA_HOME
