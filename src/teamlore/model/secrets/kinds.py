"""Makes the many names such as "a GitHub token" translatable with a few templates."""

from teamlore.model.messages import Message


def of_provider(kind: str) -> str:
    """Return the message that reads as this kind does in English, with its provider as a value."""
    provider = " ".join(kind.split()[1:-1])
    messages = (
        Message("a JWT"),
        Message("an AWS access key"),
        Message("an npm or PyPI token"),
        Message("a {provider} key", provider=provider),
        Message("an {provider} key", provider=provider),
        Message("a {provider} token", provider=provider),
        Message("an {provider} token", provider=provider),
        Message("a {provider} secret", provider=provider),
        Message("an {provider} secret", provider=provider),
        Message("an {provider} password", provider=provider),
        Message("a {provider} webhook", provider=provider),
    )
    for message in messages:
        if message == kind:
            return message
    return kind
