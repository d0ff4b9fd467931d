//! JDKs, Maven artifacts, javac and JUnit, for the chores and suites.
