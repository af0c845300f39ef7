"""Have a function or a chat model answer a study's screens. All of this runs on the caller's machine."""
