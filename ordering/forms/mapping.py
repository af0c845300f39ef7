"""These forms let a preview's user choose the role of each column, key or subfolder."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from django import forms
from django.http import QueryDict

from ordering.formats.tabular.fields import FOLDER_ROLES, SET_ROLES
from ordering.formats.tabular.mapping import IGNORE, Field, Roles, matching

MOST_OFFERED = 200  # Django takes 1,000 fields from a form. The rest keep their roles.
# Only one column can play any other role.
SHARED_ROLES = {
    *("documents", "references", "summaries", "reference-sentences", "sentences"),
    *("questions", "judges", "systems", "items", "metrics", "status", IGNORE),
}


class MappingForm(forms.Form):
    """This form offers a role for each field that was `met` when the upload was read with `mapping`.

    The roles in `settings` are typed, not chosen from a list.
    """

    template_name = "imports/mapping.html"
    typed_heading = "Words for grades, and columns with compound names"

    def __init__(
        self,
        data: QueryDict | None,
        met: Sequence[Field],
        mapping: Roles,
        roles: Mapping[str, str],
        settings: Sequence[str] = (),
    ) -> None:
        super().__init__(data, auto_id=False)
        self.settings = settings
        self.met = {f"{each.kind}:{each.full_name}": each for each in met if each.role in ("", *roles)}
        for key, each in islice(self.met.items(), MOST_OFFERED):
            offered = roles if each.kind in ("column", "key") else FOLDER_ROLES
            self.fields[key] = forms.ChoiceField(
                choices=[(role, label) for role, label in offered.items() if role not in settings],
                initial=each.role or IGNORE,
                required=False,
                widget=forms.Select({"aria-label": f"Read {each.full_name} as"}),
            )
        for name in settings:
            self._add_typed(name, roles[name], mapping.get(name, ()))

    def _add_typed(self, role: str, label: str, names: Sequence[str]) -> None:
        self.fields[role] = forms.CharField(
            label=label, initial=", ".join(names), required=False, max_length=500
        )

    def is_offered(self) -> bool:
        return bool(self.met)

    def rows(self) -> list[tuple[Field, forms.BoundField]]:
        rows = [(each, self[key]) for key, each in self.met.items() if key in self.fields]
        return sorted(rows, key=lambda row: row[0].file)

    def typed(self) -> list[forms.BoundField]:
        return [self[name] for name in self.settings]

    def is_typing_shown(self) -> bool:
        return not self.met or any(each.value() for each in self.typed())

    def heading(self) -> str:
        return " or ".join(dict.fromkeys(each.kind for each in self.met.values())).capitalize()

    def has_changed(self) -> bool:
        """Tell whether any choice that was sent has changed."""
        return any(name in self.data for name in self.changed_data)

    def chosen(self) -> dict[str, list[str]]:
        """Return the chosen mapping, as the fields' names for each role.

        A field that had no role and got none is left out, so that the reader may still use it. If nothing
        else of its file is used either, it is marked to be ignored.
        """
        data: dict[str, Any] = self.cleaned_data
        roles = {key: data.get(key) or each.role or IGNORE for key, each in self.met.items()}
        claims = {self._claim(key, role) for key, role in roles.items() if role != self.met[key].role}
        used_files = {self.met[key].file for key, role in roles.items() if role != IGNORE} | {""}
        chosen: dict[str, list[str]] = {}
        for key, role in roles.items():
            each = self.met[key]
            if role == each.role and self._claim(key, role) in claims:
                role = IGNORE
            if role != IGNORE or each.role or each.file not in used_files:
                chosen.setdefault(role, []).append(each.full_name)
        for name in self.settings:
            if parts := [part.strip() for part in data[name].split(",") if part.strip()]:
                chosen.setdefault(name, []).extend(parts)
        return chosen

    def _claim(self, key: str, role: str) -> tuple[str, str, str]:
        """Return a key that two fields share if only one of them can have this role."""
        each = self.met[key]
        is_shared = role in SHARED_ROLES or each.kind not in ("column", "key")
        return (
            role,
            each.file,
            key if is_shared else each.name.rpartition(".")[0] if each.kind == "key" else "",
        )


class SetsMappingForm(MappingForm):
    """This form for sets also lets the user type the names of subfolders and files that were not met."""

    typed_heading = "Name other subfolders or files"
    typed_help = "Put commas between several names. A * fits anything, as in gold-*.txt."

    def __init__(self, data: QueryDict | None, met: Sequence[Field], mapping: Roles) -> None:
        super().__init__(data, met, mapping, SET_ROLES)
        self.settings = list(FOLDER_ROLES)
        names = [each.full_name for each in met]
        for role, label in FOLDER_ROLES.items():
            self._add_typed(
                role, label, [name for name in mapping.get(role, ()) if not matching(name, names)]
            )

    def is_offered(self) -> bool:
        return True
