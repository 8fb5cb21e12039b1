"""The one kind of failure that users are shown."""


class PuppetError(Exception):
    """Something a user can put right. The message names the file or device, and the cause."""


def cause(error: Exception) -> str:
    """Return why a library call failed, without the errno and path that it repeats."""
    text = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return text[0].lower() + text[1:] if text[1:2].islower() else text
