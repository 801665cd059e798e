"""The error for mistakes that a user can mend."""


class EduError(ValueError):
    """Bad input, a bad setting or a damaged model. The message says what to do."""


class EduWarning(UserWarning):
    """Part of the input was passed over."""


def raise_fault(error: EduError) -> None:
    """What is done with a bad record unless the user asks to go on."""
    raise error
