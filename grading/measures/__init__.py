"""These modules hold what a report is made from, and what each kind of task builds its figures on."""
