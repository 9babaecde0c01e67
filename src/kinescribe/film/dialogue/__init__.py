"""When people speak in a film, from its subtitles and its sound."""
