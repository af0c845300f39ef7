"""List the languages that a collection can be in."""

from ordering.corpus import InputError

# ISO 639 codes. A language that is not listed is served by "und": no stemming and no stop words.
LANGUAGES = {
    "en": "English",
    "ar": "Arabic",
    "bn": "Bengali",
    "bg": "Bulgarian",
    "ca": "Catalan",
    "zh": "Chinese",
    "hr": "Croatian",
    "cs": "Czech",
    "da": "Danish",
    "nl": "Dutch",
    "et": "Estonian",
    "fi": "Finnish",
    "fr": "French",
    "de": "German",
    "el": "Greek",
    "he": "Hebrew",
    "hi": "Hindi",
    "hu": "Hungarian",
    "id": "Indonesian",
    "it": "Italian",
    "ja": "Japanese",
    "ko": "Korean",
    "ms": "Malay",
    "no": "Norwegian",
    "fa": "Persian",
    "pl": "Polish",
    "pt": "Portuguese",
    "ro": "Romanian",
    "ru": "Russian",
    "sk": "Slovak",
    "es": "Spanish",
    "sw": "Swahili",
    "sv": "Swedish",
    "th": "Thai",
    "tr": "Turkish",
    "uk": "Ukrainian",
    "ur": "Urdu",
    "vi": "Vietnamese",
    "und": "Other",
}


def language_code(name_or_code: str) -> str:
    """Return the code of a language that is given as "French", "fr" or "fr-CA", in any case."""
    wanted = name_or_code.strip().casefold().replace("_", "-").partition("-")[0]
    for code, name in LANGUAGES.items():
        if wanted in (code, name.casefold()):
            return code
    raise InputError(
        f"Unknown language {name_or_code!r}. Give a name or one of these codes: {', '.join(LANGUAGES)}. "
        "For a language that is not listed, give “other”."
    )
