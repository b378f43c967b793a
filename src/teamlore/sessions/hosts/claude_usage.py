"""Claude Code's token counts: of each response, and its own running total."""

from teamlore.sessions.contract import Line, RunningTotal, Spend, Usage
from teamlore.sessions.hosts.fields import amount, label, optional, required, timestamp, tokens


def of_response(line: Line, session: str | None) -> list[Usage]:
    """Return the response's own usage, and that of each advisor that it consulted."""
    message = required(line, "message", dict)
    counts = optional(message, "usage", dict)
    if not counts:
        return []
    message_id = label(message, "id", "") or label(line, "uuid", "")
    if not message_id:
        message_id = f"{session} {label(line, 'timestamp')}"
    key = f"{message_id} {label(line, 'requestId', '')}"
    model = label(message, "model", "unknown")
    usages = [_usage(line, counts, key, message_id, model, cost=line.get("costUSD"))]
    for number, iteration in enumerate(optional(counts, "iterations", list)):
        if optional(iteration, "type", str) == "advisor_message":
            model = label(iteration, "model", "unknown")
            advice = _usage(line, iteration, f"{key} {number}", f"{message_id} {number}", model)
            usages.append(advice)
    return usages


def running_total(line: Line, at: str) -> RunningTotal:
    """Return what a `cost-state` line says. It has no time of its own."""
    # For a model that it does not know, Claude Code guesses a price.
    is_priced = not line.get("hasUnknownModelCost")
    by_model = required(line, "modelUsage", dict)
    spends = {}
    for model in by_model:
        counts = required(by_model, model, dict)
        spends[model] = Spend(
            input=tokens(counts, "inputTokens"),
            output=tokens(counts, "outputTokens"),
            cache_read=tokens(counts, "cacheReadInputTokens"),
            cache_write=tokens(counts, "cacheCreationInputTokens"),
            cache_write_1h=tokens(counts, "cacheCreationEphemeral1hInputTokens"),
            cost=amount(counts.get("costUSD")),
        )
    return RunningTotal(
        since=timestamp(line.get("startTime")),
        duration=tokens(line, "totalDuration"),
        at=at,
        spends=spends,
        is_priced=is_priced,
    )


def _usage(
    line: Line, counts: Line, key: str, message_id: str, model: str, cost: object = None
) -> Usage:
    by_lifetime = optional(counts, "cache_creation", dict)
    cache_write_1h = tokens(by_lifetime, "ephemeral_1h_input_tokens")
    cache_write = cache_write_1h + tokens(by_lifetime, "ephemeral_5m_input_tokens")
    if not cache_write:
        cache_write = tokens(counts, "cache_creation_input_tokens")
    return Usage(
        key=key,
        at=label(line, "timestamp"),
        model=model,
        input=tokens(counts, "input_tokens"),
        output=tokens(counts, "output_tokens"),
        cache_read=tokens(counts, "cache_read_input_tokens"),
        cache_write=cache_write,
        cache_write_1h=cache_write_1h,
        cost=amount(cost) or None,
        message=message_id,
        is_side_chain=bool(line.get("isSidechain")),
    )
