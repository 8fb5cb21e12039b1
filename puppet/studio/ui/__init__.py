"""The window's furniture, in Dear ImGui: its theme, widgets, bar and dialogs."""
