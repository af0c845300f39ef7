"""Read the time zones whose names alone do not give an offset, such as ET and IST."""

import datetime as dt
import re
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

# The offsets of these regions change with summer time.
REGIONS = {
    **dict.fromkeys(("ET", "EASTERN"), "America/New_York"),
    **dict.fromkeys(("CT", "CENTRAL"), "America/Chicago"),
    **dict.fromkeys(("MT", "MOUNTAIN"), "America/Denver"),
    **dict.fromkeys(("PT", "PACIFIC"), "America/Los_Angeles"),
    "AET": "Australia/Sydney",
    "UK": "Europe/London",
}
AFTER_A_CLOCK = r"(?:(?<=[\dmM.]) |(?<=:\d\d)|(?<=[ap]m))[(\[]?"
REGION = re.compile(rf"{AFTER_A_CLOCK}((?i:{'|'.join(REGIONS)})|[A-Z]\w+/[\w/]+)(?: [Tt]ime)?\b[)\]]?")
# Several zones share each of these names: IST, for one, is India's, Israel's or Ireland's.
SHARED = "IST|CST|AST|GST|SST|NST|WST|ACT|AMT|AMST|BDT|CAST|CCT|ECT|LMT|MMT|NFT|SMT|WAST|WIT"
UNCLEAR = re.compile(rf"{AFTER_A_CLOCK}({SHARED})\b[)\]]?")
# Bangladesh, the Philippines, Malaysia and Cuba have these too, but news nearly always means the following.
USUAL = {
    "BST": "British Summer Time",
    "PST": "Pacific Standard Time",
    "MST": "Mountain Standard Time",
    "CDT": "America’s Central Daylight Time",
}
NEARLY_CLEAR = re.compile(rf"{AFTER_A_CLOCK}({'|'.join(USUAL)})\b")
OFFSET = re.compile(r":\d\d ?[-+]\d\d|(?:UTC|GMT) ?[-+]\d| [-+]\d\d:?\d\d\b")


def without_zone(text: str) -> tuple[str, dt.tzinfo | None]:
    """Return the text without such a zone's name, and the zone if the name is that of one region."""
    if ":" not in text and not re.search(r"(?i)\d ?[ap]\.?m", text):
        return UNCLEAR.sub("", text), None
    if match := REGION.search(text):
        try:
            zone = ZoneInfo(REGIONS.get(match[1].upper(), match[1]))
        except (ZoneInfoNotFoundError, OSError, ValueError):
            return text, None
        return text[: match.start()] + text[match.end() :], None if OFFSET.search(text) else zone
    return UNCLEAR.sub("", text), None


def doubt_about_zone(text: str) -> str:
    """Return a note for the user if several zones have the name in the text, and no offset settles it."""
    match = UNCLEAR.search(text) or NEARLY_CLEAR.search(text)
    if not match or OFFSET.search(text):
        return ""
    if match[1] in USUAL:
        return f"{match[1]} is read as {USUAL[match[1]]}. For another zone, write its offset, as in +08:00."
    return f"{match[1]} names several time zones, so such times are kept as local times."
