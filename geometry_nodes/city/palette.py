"""The city's colours, as 0xRRGGBB."""

WALLS = {
    "Cream": 0xF1E4C6,
    "Ochre": 0xE9C282,
    "Brick": 0xCC8B72,
    "Chalk": 0xEDEBE4,
    "Rose": 0xE5B8A8,
    "Blue": 0xAFC5D6,
    "Sage": 0xBFCBAE,
}
TOWERS = {"Steel": 0xA9BCCB, "Concrete": 0xD8D6CF, "Bronze": 0xC4A988, "Teal": 0x8FB9B8}
TILES = {"Tile": 0xCB6A48, "Clay": 0xDD9262, "Umber": 0xB4674A}
QUARTERS = {"Wine": 0xA04A4C, "Sand": 0xDDBE78, "Copper": 0x66A998, "Slate": 0x5F7FA8}
PALETTE = {
    "Asphalt": 0x7F8288,
    "Crossing": 0xA9ABAE,
    "Paint": 0xF7F5EC,
    "Pavement": 0xCBC7BE,
    "Kerb": 0xA9A69F,
    "Paving": 0xDDD0B6,
    "Dark Paving": 0xC2AE92,
    "Grass": 0x8DB566,
    "Leaves": 0x4F8F48,
    "Light Leaves": 0x76A843,
    "Bark": 0x7A5C44,
    "Glass": 0x546E86,
    "Felt": 0x989BA0,
    "Red": 0xD8402F,
    "Gold": 0xF2BC38,
    **WALLS,
    **TOWERS,
    **TILES,
    **QUARTERS,
}
