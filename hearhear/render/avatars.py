"""Gives the address of an emoji's picture, for use as a persona's avatar."""

# Twemoji (CC-BY 4.0), pinned. Discord fetches the picture itself.
_PICTURES = "https://cdn.jsdelivr.net/gh/jdecked/twemoji@15.1.0/assets/72x72"


def avatar_url(emoji: str) -> str:
    # Twemoji's file names keep the variation selector only in joined sequences.
    if "\u200d" not in emoji:
        emoji = emoji.replace("\ufe0f", "")
    return f"{_PICTURES}/{'-'.join(f'{ord(point):x}' for point in emoji)}.png"
