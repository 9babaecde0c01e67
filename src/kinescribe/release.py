"""The package's version. The build reads it from here."""

RELEASE = "0.6.0"
