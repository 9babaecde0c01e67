"""`figures` is another name for `kinescribe.plots`, under which programs may import it."""

from kinescribe import plots as figures

__all__ = ["figures"]
