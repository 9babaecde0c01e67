"""The description itself, as JSON that a person can read."""

import msgspec

from kinescribe.description import Description
from kinescribe.errors import InputError
from kinescribe.export.common.options import Options


def to_json(description: Description, _: Options) -> str:
    try:
        text = description.to_json()
        msgspec.json.decode(text, type=Description)  # NaN is written as null, which would not load
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        raise InputError(f"the description holds a value that can't be stored ({error}); correct it") from error
    return msgspec.json.format(text, indent=1) + "\n"
