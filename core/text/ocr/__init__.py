"""The parts of OCR repair. ``core.text.repair`` puts them together."""
