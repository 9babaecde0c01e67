"""The nouns, adjectives and verbs that decide what may be taken from a caption."""

from kinescribe.english.inflection import participle
from kinescribe.english.lexicon import words
from kinescribe.film.perceive.events import POSTURES

ONE_PERSON = words("man woman person boy girl child lady baby")
HUMANS = ONE_PERSON | words(
    "men women people boys girls children kid kids someone couple group crowd figure figures character characters"
    " individual individuals worker workers soldier soldiers others guy audience male female player players"
    " person's man's woman's he she astronaut singer performer doctor scientist"
)
VAGUE = words(
    "background foreground distance camera something side left right center centre middle scene setting environment"
    " image photo photograph picture frame shot view close-up closeup movie film game video text overlay expression"
    " atmosphere area object objects thing things items front top bottom structure structures word words logo"
    " watermark screenshot variety series pair mix direction room place moment details design designs features"
    " pattern screen off-screen off-camera headline subheading title url number scheme color colors backdrop"
    " conversation activity motion focus lighting glow face"
)
COLOURS = words("black white grey red maroon burgundy pink purple blue green yellow gold orange brown beige tan")
GARMENTS = words("jacket coat suit dress uniform shirt sweater hoodie blouse vest robe apron top")
WORN = GARMENTS | words(
    "t-shirt pants jeans trousers skirt tie hat cap helmet glasses sunglasses goggles mask outfit costume clothes"
    " clothing collar necklace earrings scarf bow hair beard mustache head hand hands arm arms eyes mouth smile chest"
    " shoulder neck badge emblem insignia"
)
ADJECTIVES = COLOURS | words(
    "large small big tall long dark bright futuristic ornate old modern vast massive sleek serious"
)
EVERYWHERE = words("wall walls floor ceiling window windows ground light lights sky")
SAME_THING = {
    "cityscape": "city",
    "sofa": "couch",
    "spacecraft": "spaceship",
    "starship": "spaceship",
    "gray": "grey",
    "blond": "blonde",
}

_NEED_NO_OBJECT = "smile laugh cry dance sing sleep swim jump wave clap point climb fly float glow burn rise hang flow"
_NEED_AN_OBJECT = (
    "hold carry read write type eat drink smoke cook cut play ride drive aim fire use open push pull lift throw look"
    " work paint draw pour wash touch examine operate speak hover orbit cross sail travel move graze"
)
NEED_AN_OBJECT = frozenset(_NEED_AN_OBJECT.split())
FROM_PARTICIPLE = {participle(verb): verb for verb in (*POSTURES, *_NEED_NO_OBJECT.split(), *NEED_AN_OBJECT)}
