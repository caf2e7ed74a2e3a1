"""Leaves out the tests that download a picture, a sound or a PDF."""

# Each of these downloads when the capabilities beside it are on. Otherwise it skips itself, or runs without the file.
DOWNLOADS = {
    "test_anthropic_inputs": ("supports_anthropic_inputs", "supports_image_inputs"),
    "test_audio_inputs": ("supports_audio_inputs",),
    "test_image_inputs": ("supports_image_inputs",),
    "test_image_tool_message": ("supports_image_tool_message",),
    "test_pdf_inputs": ("supports_pdf_inputs",),
    "test_pdf_tool_message": ("supports_pdf_tool_message",),
}


def downloads(item):
    return item.name in DOWNLOADS and all(getattr(item.instance, name) for name in DOWNLOADS[item.name])


def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[item for item in items if downloads(item)])
    items[:] = [item for item in items if not downloads(item)]
