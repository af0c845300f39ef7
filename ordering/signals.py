"""Through these signals, this app asks the apps above it, whose tables it does not know."""

from django.dispatch import Signal

# Sent by a collection. A receiver returns how many rows it has there, by their names in the singular.
counting_contents = Signal()
# Sent by a collection. Its rows will go in many short writes, so whoever still uses them must be stopped.
about_to_delete = Signal()
# A receiver returns whether it shows people a copy of one of these `references`.
looking_for_copies = Signal()
# Sent by an import's job. A receiver returns the names of the studies that were run here, are not paused, and
# whose reports use one of these `references` or `scores`.
looking_for_findings = Signal()
# Sent by a collection. A receiver returns whether a study that is run here has left its draft.
looking_for_begun = Signal()
# Sent by a model: System or DocumentSet. A receiver returns a condition for the rows that studies which are
# run here have chosen. A study of imported answers has shown nobody anything, and only names its texts.
looking_for_chosen = Signal()
# Sent by a collection. A receiver returns the names of the texts for which answers were imported.
looking_for_graded = Signal()
# A receiver returns whether people are at work now. If they are, long writes leave more room for theirs.
looking_for_people = Signal()
