"""These are all the phrases that a participant can see, as they read until a researcher rewords them.

Phrases are plain text. The page fills in each `{name}`; a practice text has one sentence a line.
"""

# A crowd worker's places are not kept for long, so they read `one_sitting` instead.
COME_BACK = "You can stop at any time and come back with the same link."

WELCOME = {
    "language": "en",
    "title": "Putting sentences in order",
    "introduction": (
        "Thank you for taking part. This study asks what makes a short summary easy to follow. A date in "
        "square brackets, if you meet one, says which day the writer meant.\n\n"
        f"Your work is kept as you go. {COME_BACK}"
    ),
    "consent": "",
    "order_instructions": (
        "You will see the sentences of a summary, shuffled. Put them in the order that would read best to "
        "someone who does not know the story.\n\n"
        "Drag a sentence to move it, or use its arrows or the keyboard. There is often more than one good "
        "order: give the one that you would choose."
    ),
    "grade_instructions": (
        "You will read several versions of a summary, one after another. They have the same sentences, and "
        "only the order differs. Grade how well each one reads, whatever you think of the story.\n\n"
        "Take each version on its own: two may deserve the same grade, and now and then an earlier story "
        "may come up again. You can go back and change an answer."
    ),
    "repair_instructions": (
        "After the last version you may be asked to improve one of them. Move as few sentences as it takes "
        "to make it read well."
    ),
}

# These replace the phrases above and below where judges are not only grading the order of sentences.
ANY_TEXTS = {
    "title": "Reading short texts",
    "introduction": (
        "Thank you for taking part. This study asks what makes a short text good. A date in square "
        "brackets, if you meet one, says which day the writer meant.\n\n"
        f"Your work is kept as you go. {COME_BACK}"
    ),
    "grade_heading": "Grade a text",
    "grade_instructions": (
        "You will read several texts about one story, one after another. Answer the questions about each "
        "text, whatever you think of the story.\n\n"
        "Take each text on its own: two may deserve the same answers, and now and then an earlier story may "
        "come up again. You can go back and change an answer."
    ),
}

CONSENT = {
    "consent_heading": "Consent",
    "consent_agree": "I have read this and agree to take part.",
    "consent_decline": "I do not agree",
    "consent_needed": "To take part, please tick the box.",
    "consent_again": "Please read this before you go on. It may have changed since you last saw it.",
    "consent_changed": "The researchers have just changed this text. Please read it again.",
    "consent_given": "You agreed to this on {time}.",
    "consent_reconsider": "Read it again",
    "declined_heading": "You have chosen not to take part",
    "declined": "You will be given no work.",
    "declined_for_now": "If you change your mind, you can still agree.",
    "declined_answers": (
        "The answers that you gave earlier will still be used. If you do not want that, you can withdraw "
        "under “Consent and withdrawal”."
    ),
    "participation": "Consent and withdrawal",
    "withdraw_explanation": "You may withdraw at any time. None of your answers will then be used.",
    "withdraw": "Withdraw from the study",
    "withdraw_heading": "Withdraw for good?",
    "withdraw_question": "None of your answers will be used, and you cannot take part again with this link.",
    "withdraw_confirm": "Yes, withdraw",
    "withdraw_cancel": "Stay in the study",
    "withdrawn_heading": "You have withdrawn",
    "withdrawn": "None of your answers will be used. Thank you for your time.",
    "questionnaire_heading": "A little about you",
    "questionnaire_explanation": "You may leave any of these unanswered.",
    "no_answer": "No answer",
}

FERRY = (
    "The only ferry to Marrow Island ran aground in thick fog on Monday, with 40 people on board.",
    "All of them were brought ashore by fishing boats within two hours.",
    "The next morning, divers found a long crack in the hull.",
    "Mending it will take about six weeks, the harbour office said.",
    "Until then, a hired barge will carry food and post to the island.",
)
LIBRARY = (
    "The town of Ostwick reopened its library on Saturday, a year after a fire closed it.",
    "The fire destroyed the roof and about 9,000 books.",
    "Residents responded with an appeal that raised the cost of a new roof in three months.",
    "They also gave more books than had been lost.",
    "The surplus will go to schools in the district.",
)


def _lines(sentences: tuple[str, ...], *order: int) -> str:
    return "\n".join(sentences[index] for index in order)


PRACTICE = {
    "practice_order_text": "\n".join(FERRY),
    "practice_order_explanation": (
        "The grounding comes first, because it tells a new reader what the story is about. Small words fix "
        "the rest: “all of them” needs the people on board, “mending it” needs the crack, and “until then” "
        "needs the six weeks. Real summaries give fewer clues, so use your judgement."
    ),
    "practice_1_text": "\n".join(LIBRARY),
    "practice_1_grade": "4",
    "practice_1_explanation": (
        "The news comes first, then the fire, then what people did about it. Each sentence picks up "
        "something from the one before, and no move would make it clearer."
    ),
    "practice_2_text": _lines(LIBRARY, 3, 1, 4, 2, 0),
    "practice_2_grade": "1",
    "practice_2_explanation": (
        "“They”, “the fire” and “the surplus” all arrive before we know what they are, and the news itself "
        "comes last. Nearly every sentence has to move. The grammar is as good as before: it is focus and "
        "structure that suffer."
    ),
    "practice_3_text": _lines(LIBRARY, 0, 1, 4, 2, 3),
    "practice_3_grade": "2",
    "practice_3_explanation": (
        "It starts well, but “the surplus” makes no sense until the gift of books has been mentioned. The "
        "reader is lost for a moment, and one move would mend it. Had it been merely a little clumsy, it "
        "would be Acceptable."
    ),
    "practice_progress": "Practice {number} of {total}",
    "practice_check": "Check my answer",
    "check_right": "We would say the same.",
    "check_wrong": "We would answer otherwise.",
    "check_answer": "{question}: {least}",
    "check_answers": "{question}: {least} to {most}",
    "check_better": "{text} is better.",
    "failed_test": "You did not pass the test, so there is no work for you in this study.",
    "example_progress": "Example {number} of {total}",
    "entry_progress": "Test {number} of {total}",
    "entry_notice": "This is a short test, and each answer is final. You get the work only if you pass it.",
    "practice_continue": "Continue",
    "practice_same_order": "That is the order we would choose.",
    "practice_other_order": "We would choose this order:",
    "practice_same_grade": "We would also say {grade}.",
    "practice_other_grade": "You said {yours}. We would say {grade}.",
    "practice_same_choice": "We would also choose “{choice}”.",
    "practice_other_choice": "We would choose “{choice}”.",
    "practice_comparison": (
        "{best} gives the news first, and each sentence picks up something from the one before. {worst} "
        "speaks of things before we know what they are."
    ),
    "practice_tried": "That is how it works.",
    "practice_tried_explanation": "This was only a try of the controls. Your answer is not kept.",
}

CONTROLS = {
    "start": "Start",
    "start_practice": "Start with a short practice",
    "order_heading": "Put the sentences in order",
    "grade_heading": "Grade the order of a text",
    "repair_heading": "Improve this order",
    "instructions": "Instructions",
    "progress": "{done} of {total} done",
    "progress_without_total": "{done} done",
    "step": "Text {number} of {total}",
    "submit": "Submit",
    "submit_revision": "Save and return",
    "back": "Back",
    "forward": "Forward",
    "undo": "Undo",
    "redo": "Redo",
    "close": "Close",
    "cancel": "Cancel",
    "sentences": "Sentences",
    "move_up": "Move up",
    "move_down": "Move down",
    "sources": "Source articles",
    "untitled_source": "Article {number}",
    "search_sources": "Search the articles",
    "search_count": "{number} of {total}",
    "search_none": "Not found",
    "search_previous": "Previous match",
    "search_next": "Next match",
    "empty_output": "This text is empty. That is a failure, so judge it as badly as you can.",
    "running_text": "Read as text",
    "comment": "Comment (optional)",
    "problem": "Skip or flag",
    "problem_explanation": (
        "Flag an item to tell the researchers about a problem and still answer it. Skip it if you cannot "
        "answer."
    ),
    "reason": "What is the problem?",
    "skip": "Skip it",
    "flag": "Flag it",
    "flagged": "Flagged",
    "unflag": "Remove the flag",
    "untouched_heading": "Nothing has moved",
    "untouched_question": "The sentences are in the order in which you got them. Is that your answer?",
    "untouched_confirm": "Submit this order",
    "untouched_cancel": "Keep working",
    "slider_number": "Give a number from {low} to {high}.",
    "preview": "Preview: nothing is saved",
    "preview_skip": "Skip the practice (preview only)",
}

COMPARING = {
    "rank_instructions": (
        "You will see several texts about one story, and a question above them. Read them all, then put "
        "them in order from best to worst on that question, whatever you think of the story.\n\n"
        "Drag a text to move it, or use its arrows or the keyboard. Two texts cannot share a place: if "
        "they seem equally good, either order will do."
    ),
    "pair_instructions": (
        "You will see two texts about one story. Read both, and say for each question which is better, "
        "whatever you think of the story. Choose neither if you cannot tell them apart.\n\n"
        "Take each pair on its own. A text may come up again beside another, and you can go back and change "
        "an answer."
    ),
    "best-worst_instructions": (
        "You will see several texts about one story. Read them all, then pick the best and the worst for "
        "each question, whatever you think of the story.\n\n"
        "Take each group on its own. A text may come up again, and you can go back and change an answer."
    ),
    "text_name": "Text {letter}",
    "mark_differences": "Mark the sentences that change place",
    "rank_heading": "Rank the texts",
    "rank_step": "Question {number} of {total}",
    "rank_list": "Texts, from best to worst",
    "rank_best": "Best",
    "rank_worst": "Worst",
    "rank_up": "Rank higher",
    "rank_down": "Rank lower",
    "rank_hint": "Drag a text into its place, or type its letter and then its rank.",
    "rank_touch_hint": "Read every text. Then drag each by its number, or use its arrows.",
    "rank_untouched_question": "The texts are in the order in which you got them. Is that your answer?",
    "key_choose_text": "Choose a text",
    "pair_heading": "Compare two texts",
    "pair_step": "Pair {number} of {total}",
    "pair_better": "{text} is better",
    "pair_neither": "Neither",
    "best-worst_heading": "Pick the best and the worst",
    "best-worst_step": "Group {number} of {total}",
}

MARKING = {
    "marks_instructions": (
        "To mark an error, drag over its words, or tap its first word and then its last. The sign before a "
        "sentence selects all of it. Then say what kind of error it is. Marks may overlap, and you "
        "can change or remove them. If you find nothing wrong, choose “No errors”."
    ),
    "marks_hint": "Select words with the mouse or the arrow keys, then type the numbers.",
    "marks_touch_hint": "Tap the first and the last word of an error, or the sign before a sentence.",
    "marks_advice": "Mark an error, or choose “No errors”.",
    "marks_unfinished": "Please finish this mark, or cancel it.",
    "marks_full": "A text can have {most} marks at most.",
    "marks_empty": "There is nothing to mark.",
    "marks_none": "No errors",
    "marks_missing": "Something is missing",
    "marks_category": "Category",
    "marks_severity": "Severity",
    "marks_change": "Change mark {number}",
    "marks_remove": "Remove mark {number}",
    "marks_sentence": "Select this sentence",
    "marks_made": "Mark {number}: {kind}.",
    "marks_removed": "The mark is removed.",
    "marks_key_word": "Select a word; with Shift, more words",
    "marks_key_sentence": "Select a sentence; with Shift, more sentences",
    "marks_key_choose": "Choose its category, and then its severity",
    "marks_key_escape": "Esc",
}

CHOOSING = {"options_several": "Choose all that apply."}
WRITING = {
    "text_optional": "Optional",
    "text_hint": "Type a number for each question, and Enter after a reply in words.",
}
# A page gets these only if its study asks a question of that type.
BY_TYPE = {"marks": MARKING, "options": CHOOSING, "text": WRITING}

KEYS = {
    "keys_heading": "Keyboard",
    "order_hint": "Drag a sentence, or type its letter and then its new position.",
    "touch_hint": "Drag a sentence by its number, or use its arrows.",
    "grade_hint": "Type a number for each question, then press Enter.",
    "slider_hint": "Type a number for each question. After a slider's number, press Enter.",
    "key_enter": "Enter",
    "key_space": "Space",
    "key_shift": "Shift",
    "key_control": "Ctrl",
    "key_backspace": "Backspace",
    "key_choose": "Choose a sentence",
    "key_send": "Send it to that position",
    "key_move": "Move it one place",
    "key_lift": "Pick it up, or put it down",
    "key_answer": "Answer the marked question",
    "key_previous_question": "Return to the question before",
    "announce_position": "{letter} is at position {position} of {total}.",
    "announce_lifted": "{letter} is picked up. Move it with the arrow keys, then press Space.",
    "announce_undone": "Undone.",
    "announce_redone": "Redone.",
}

MESSAGES = {
    "unanswered": "Please answer “{question}”.",
    "reason_needed": "Please give a reason.",
    "revising": "You have answered this one. You can change your answer.",
    "skipped": "You skipped this one. You can still answer it.",
    "loading": "One moment…",
    "source_failed": "The article could not be loaded. Close it and open it again.",
    "retrying": "The server is not answering. Your work is kept in this browser and will be sent when it is.",
    "no_storage": "This browser cannot keep drafts. Submit your answer before you close or reload the page.",
    "answered_elsewhere": "That one was already answered in another tab or browser. The first answer stands.",
    "refused": "This answer could not be accepted. Please check it and submit it again.",
    "answer_gone": "The server no longer has that item, so your answer to it could not be stored.",
    "undelivered": "Some of your answers could not be sent. They are kept in this browser: please tell us.",
    "needs_javascript": "This page needs JavaScript.",
    "too_old": (
        "This browser is too old for this study. Please open your link in Chrome, Edge, Firefox or Safari, "
        "in a version from late 2021 or after."
    ),
    "trouble_heading": "Something went wrong",
    "trouble": "The answers that you have submitted are kept. Please try again in a moment.",
    "needs_cookies": "This study needs cookies. Please allow them, and open your link again.",
    "too_many_tries": "There have been too many tries from your network. Please try again in a few minutes.",
    "finished_heading": "That is everything. Thank you.",
    "finished": "All your answers are saved.",
    "no_work_heading": "There is no work for you",
    "completion_code": "Your completion code",
    "return_link": "Return to the study platform",
    "paused_heading": "The study is paused",
    "paused": "Your answers so far are saved. Please come back later with the same link.",
    "closed_heading": "The study has ended",
    "closed": "It takes no more answers. Thank you for your time.",
    "revoked_heading": "This link no longer works",
    "revoked": "Please ask the researchers for a new one, and open it in this browser.",
    "check_again": "Check for more work",
    "no_access": (
        "This link does not open any work. It may have been replaced: please ask the researcher for a new "
        "one."
    ),
    "wrong_browser": (
        "This browser has no access to this work. Please open your personal link, or use the browser that "
        "you began in. If neither works, the researcher can send you a new link, and your answers will be "
        "there."
    ),
}

# The work page needs none of these, since they are read before it or instead of it.
JOINING = {
    "join_title": "Take part in this study",
    "join_worker_id": "Your worker id",
    "join_button": "Begin",
    "worker_wrong_browser": (
        "This worker id has begun the study in another browser. Please go on there. If you cannot, write to "
        "the researcher on your platform: they can send you a link, and your answers will be there."
    ),
    "join_not_open": "This study is not open at the moment.",
    "join_full": "This study has all the participants it needs. Please return the task on your platform.",
    "join_wait": (
        "All the work is with other people just now, but some may come free in a few minutes. This page "
        "keeps trying. If you would rather not wait, please return the task on your platform."
    ),
}

CROWD = {
    "one_sitting": (
        "Please do the work in one sitting, in this browser. If you close this page for two minutes, or do "
        "nothing on it for five, the rest of your work may go to someone else."
    ),
    "please_return": "Please return the task on your platform, so that someone else can take it.",
    "join_retry": "Try again now",
    "unfinished_heading": "Your work has ended early",
    "place_gone": "While you were away, the work that you had not finished went to someone else.",
    "no_work_left": "There is no more work for you, through no fault of yours.",
    "no_more_work": "This study has no more work for you.",
    "skipped_too_much": "Work that is mostly skipped does not count as done, and no other work is left.",
    "left_early": "You chose to leave before the end.",
    "early_code": "This code says that you did part of the work.",
    "leave": "Leave the study",
    "leave_heading": "Leave for good?",
    "leave_with_code": "You will get a code for the work that you have done, and no more work.",
    "leave_without_code": "You have given no answers, so you will get no code, and no more work.",
    "leave_confirm": "Yes, leave",
    "leave_cancel": "Keep waiting",
}

# A translation that lacks one of these phrases shows the other, or nothing, and so never shows English.
STAND_INS = {"one_sitting": "", "worker_wrong_browser": "wrong_browser", "unfinished_heading": "title"}

SECTIONS = {
    "Welcome, consent and instructions": WELCOME,
    "Consent, withdrawal and questionnaire": CONSENT,
    "Practice round": PRACTICE,
    "Headings and buttons": CONTROLS,
    "Comparing texts": COMPARING,
    "Marks, options and written replies": MARKING | CHOOSING | WRITING,
    "Keyboard and screen readers": KEYS,
    "Messages and last pages": MESSAGES,
    "Crowd link": JOINING | CROWD,
}
