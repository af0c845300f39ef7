"""Work out which subfolders hold documents, summaries or references, and so each text file's set."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ordering.formats.documents import nist
from ordering.formats.inputs.files import File
from ordering.formats.inputs.pairs import is_by_chance, pair_names, starts_of, summaries_beside
from ordering.formats.inputs.problems import ignore
from ordering.formats.sets.kinds import SUMMARY_NAME
from ordering.formats.tabular.account import Account
from ordering.formats.tabular.fields import FOLDER_ROLES
from ordering.formats.tabular.mapping import IGNORE, MappingError, Roles, matching, named

USUAL_NAMES = {
    **dict.fromkeys(("docs", "documents", "articles", "sources"), "documents"),
    "summaries": "summaries",
    "references": "references",
}
# These hints only make proposals. The first hint that fits a name is taken.
HINTS = [
    (role, re.compile(rf"(?<![a-z])(?:{words})(?![a-z])", re.I))
    for role, words in (
        (
            IGNORE,
            r"parse[sd]?|annotat\w+|anota\w+|tagged|pos|tokeni[sz]ed|segment\w+|topics|rst|cst|xml|alignments?",
        ),
        ("summaries", r"(?:system|peer|auto\w*|baseline)\W*(?:summar\w+|outputs?)|peers"),
        (
            "references",
            r"summar(?:y|ies)|sum[aá]rios?|res[uú]men(?:es)?|references?|abstracts|models|gold|timelines"
            r"|targets?|tgt|refs|highlights",
        ),
        (
            "documents",
            r"sources?|src|texts?|textos?|docs|documents|articles|content|inputs?|input_?docs|originals?|raw",
        ),
    )
]
STORY_SUFFIX = ".story"  # CNN/Daily Mail: an article, and then its highlights
DAY = re.compile(r"\d{4}-\d\d?-\d\d?")  # timeline corpora keep each day's articles in a folder
MIGHT_BE_A_SUMMARY = re.compile(r"(?:summary|reference)[-_ .][^\W_]+(?:\.\w+)?", re.I)


class Home(NamedTuple):
    """A `Home` says which set a file belongs to, and which role the file plays there."""

    folder: str  # the set's folder
    role: str
    inner: str = ""  # the folders between its subfolder and the file


def without_ignored(files: Iterable[File], account: Account) -> Iterator[File]:
    ignored = tuple(account.mapping.get(IGNORE, ()))
    for file in files:
        parts = file.name.split("/")[1:] if ignored else []
        if name := next((part for part in parts if _is_among(part, ignored)), None):
            kind = "file" if name == file.base_name else "subfolder"
            account.add(file.name.partition("/")[0], kind, name, IGNORE, file.name)
        else:
            yield file


def homes(files: Sequence[File], account: Account) -> list[Home]:
    """Return each text file's or web page's home. Refuse subfolders that may be sets or parts of one set."""
    tree = _Tree(files, account.mapping)
    mapping, proposal = dict(account.mapping), defaultdict[str, list[str]](list)
    first_place = ""
    while unclear := tree.unclear_names():
        first_place = first_place or min(tree.parents[unclear[0]])
        for role, names in tree.proposal(unclear).items():
            proposal[role] += names
            mapping[role] = [*mapping.get(role, ()), *names]
        tree = _Tree(list(without_ignored(files, Account(mapping, ignore))), mapping)
        if not set(unclear).isdisjoint(tree.unclear_names()):
            break
    for name, file in tree.examples.items():
        if role := tree.roles.get(name) or tree.mapped.get(name, ""):
            account.add("", "subfolder", name, role, file.name)
    if proposal:
        guesses = "; ".join(
            f"{named(names)}: {FOLDER_ROLES[role].lower()}" for role, names in proposal.items()
        )
        cause = f"its subfolders look like parts of one set, and not like sets of their own ({guesses})."
        raise MappingError(f"{first_place}: {cause}", mapping, account.fields.values())
    found = _with_named_summaries(files, [_home(file, tree, account) for file in files])
    return _in_pairs(files, found, tree, account)


class _Tree:
    def __init__(self, files: Sequence[File], mapping: Roles) -> None:
        self.mapping = mapping
        self.beside = dict(summaries_beside(files))
        self.examples: dict[str, File] = {}
        self.parents: dict[str, set[str]] = defaultdict(set)  # of the folders with each name
        self.children: dict[str, dict[str, None]] = defaultdict(dict)
        self.with_files = {file.folder: file for file in reversed(files)}
        for folder, file in reversed(self.with_files.items()):
            parts = folder.split("/")
            for depth, name in enumerate(parts):
                self.examples.setdefault(name, file)
                self.parents[name].add("/".join(parts[:depth]))
                self.children["/".join(parts[:depth])][name] = None
        self.mapped = {name: role for name in self.parents if (role := _mapped_role(name, mapping))}
        usual = {name: USUAL_NAMES[name.lower()] for name in self.parents if name.lower() in USUAL_NAMES}
        self.roles = {name: role for name, role in (usual | self.mapped).items() if role != "set"}
        self.with_summaries = {file.folder for file in files if SUMMARY_NAME.fullmatch(file.base_name)} | {
            parent
            for name, role in self.roles.items()
            if role != "documents"
            for parent in self.parents[name]
        }
        self.roles = {
            name: role
            for name, role in self.roles.items()
            if any(self._has_role(name, p) for p in self.parents[name])
        }

    def _has_role(self, name: str, parent: str) -> bool:
        """Tell whether a subfolder has a role.

        A folder called “articles” or the like has one only if it is mapped, beside summaries, or in a NIST
        set.
        """
        if name not in self.roles or name in self.mapped:
            return name in self.roles
        if self.roles[name] != "documents":
            return f"{parent}/{name}".lstrip("/") in self.with_files or len(self.children[parent]) > 1
        return parent in self.with_summaries or bool(nist.folder_key(parent))

    def home(self, file: File, role: str) -> Home:
        parts = file.folder.split("/")
        for depth in reversed(range(len(parts))):
            name, parent = parts[depth], "/".join(parts[:depth])
            if self._has_role(name, parent):
                # Either each set has such a subfolder, or one such folder has a subfolder for each set.
                below = parts[depth + 1 :]
                if (below and DAY.fullmatch(below[0])) or (
                    len(self.parents[name]) > 1 and name in self.mapped
                ):
                    return Home(parent, role or self.roles[name], "/".join(below))
                return Home("/".join(filter(None, [parent, *below])), role or self.roles[name])
        return Home(file.folder, role or "documents")

    def unclear_names(self) -> list[str]:
        unclear: dict[str, None] = {}
        for parent, children in self.children.items():
            names = [
                name for name in children if name not in self.mapped and not self._has_role(name, parent)
            ]
            if self._is_inside_a_role(parent):
                names = [name for name in names if not DAY.fullmatch(name)]
                # These may be extracts or tagged copies, in a folder beside each set's summaries.
                names = [name for name in names if parent in self.with_files and len(self.parents[name]) > 1]
                unclear |= dict.fromkeys(names)
            elif parent and names and self._are_parts(parent):
                unclear |= dict.fromkeys(names)
        return list(unclear)

    def _is_inside_a_role(self, folder: str) -> bool:
        return any(name in self.mapped and name in self.roles for name in folder.split("/"))

    def _are_parts(self, parent: str) -> bool:
        """Tell whether a folder's subfolders are parts of one set, by their names or because these recur."""
        names = list(self.children[parent])
        roles = [self.roles.get(name) or _hinted_role(name) for name in names]
        repeats = min(len(self.parents[name]) for name in names)
        if len(names) == 1:
            return repeats > 1 and roles[0] not in (None, "documents")
        if len({re.sub(r"\d+", "", name) for name in names}) == 1:  # such as text1 and text2
            return False
        has_texts = "documents" in roles or parent in self.with_files or repeats > 1
        is_named_so = has_texts and 2 * sum(map(bool, roles)) >= len(names)
        return (is_named_so and len({*roles} - {None}) > (repeats == 1)) or repeats > max(len(names), 3)

    def proposal(self, names: Sequence[str]) -> dict[str, list[str]]:
        # Several folders of documents are likely to be copies: with titles, in sentences, in translation.
        hinted = [name for name in names if _hinted_role(name) == "documents"]
        roles = {name: _hinted_role(name) or IGNORE for name in names} | dict.fromkeys(hinted, IGNORE)
        if "documents" not in self.roles.values():
            unknown = [name for name in names if not _hinted_role(name)]
            roles |= dict.fromkeys(sorted(hinted, key=len)[:1] or unknown[:1], "documents")
        proposal = {role: [name for name in names if roles[name] == role] for role in FOLDER_ROLES}
        return {role: each for role, each in proposal.items() if each}


def _home(file: File, tree: _Tree, account: Account) -> Home:
    """Return a file's home. A role in the file's own name takes precedence over its folder's role."""
    role = _mapped_role(file.base_name, account.mapping)
    if role:
        account.add("", "file", file.base_name, role, file.name)
    elif named_so := SUMMARY_NAME.fullmatch(file.base_name):
        by_folder = tree.home(file, "").role
        by_name = "references" if named_so[1].lower() == "reference" else "summaries"
        role = by_name if by_folder == "documents" else by_folder
    elif file in tree.beside and tree.home(file, "").role == "documents":
        role = tree.beside[file]
    home = tree.home(file, role)
    if file.suffix == STORY_SUFFIX and home.role == "documents":
        return Home(f"{home.folder}/{file.stem}".lstrip("/"), home.role)
    if not role and home.role == "documents" and MIGHT_BE_A_SUMMARY.fullmatch(file.base_name):
        account.add("", "file", file.base_name, home.role, file.name)
        note = f"{file.name} is read as a document. If it is a summary, put it in a folder “summaries”."
        account.note_once(file.base_name, note)
    return home


def _with_named_summaries(files: Sequence[File], found: list[Home]) -> list[Home]:
    """Move summaries like `summaries/flood.txt` or `summaries/flood.2.txt` to the set `flood` beside them."""
    sets = {home.folder for home in found if home.role == "documents"}
    for index, (file, home) in enumerate(zip(files, found, strict=True)):
        if home.folder not in sets:
            named_so = (f"{home.folder}/{start}".lstrip("/") for start in starts_of(file.base_name))
            found[index] = home._replace(
                folder=next((each for each in named_so if each in sets), home.folder)
            )
    return found


def _in_pairs(files: Sequence[File], found: list[Home], tree: _Tree, account: Account) -> list[Home]:
    """Make a set `001` of `articles/001.txt` and `summaries/001.txt`.

    Nothing is paired in a parent folder that the user mapped as a set.
    """
    sides: dict[str, tuple[list[File], list[File]]] = defaultdict(lambda: ([], []))
    mixed = {file.folder for file in tree.beside}
    for file, home in zip(files, found, strict=True):
        is_sorted = file.folder != home.folder or file.folder in mixed
        if is_sorted and tree.mapped.get(home.folder.rpartition("/")[2]) != "set":
            sides[home.folder][home.role != "documents"].append(file)
    folders = {folder: pair_names(*each) for folder, each in sides.items() if all(each)}
    if not folders or not all(folders.values()) or is_by_chance(folders.values()):
        return found
    for folder in filter(None, folders):
        account.add("", "subfolder", folder.rpartition("/")[2], "", "")
    account.note_once("pairs", "Each document forms a set with the summaries that have its name.")
    names = {file: name for each in folders.values() for file, name in each.items()}
    return [
        Home(f"{home.folder}/{names[file]}".lstrip("/"), home.role) if file in names else home
        for file, home in zip(files, found, strict=True)
    ]


def _mapped_role(name: str, mapping: Roles) -> str:
    return next((role for role in FOLDER_ROLES if _is_among(name, tuple(mapping.get(role, ())))), "")


@lru_cache(maxsize=4096)
def _is_among(name: str, wanted: tuple[str, ...]) -> bool:
    return any(matching(each, [name]) for each in wanted)


@lru_cache(maxsize=4096)
def _hinted_role(name: str) -> str | None:
    return next((role for role, hint in HINTS if hint.search(name)), None)
