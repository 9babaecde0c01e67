"""Films with known truth: LFW's people, cast in TV-AD's sentences."""
