"""Kinds of word in sentences about actions, which captions, teaching and search all go by."""

from kinescribe.english.lexicon import words

NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
LINKS = words("then and while whilst before after but as afterwards finally")
PEOPLE = words("person human man woman someone somebody figure subject guy character performer")
ROLES = words("actor actress dancer player soldier boy girl child lady")
PARTICLES = ("up", "down")  # these may stand apart from their verb: "picks something up"
# Together these tell of something that is done to the performer: "is pushed".
PASSIVE = words("is was being gets got getting")
SUFFERED = words("pushed shoved pulled dragged kicked punched hit struck thrown")
