"""Imports LiteLLM so that it reads no .env file, downloads nothing and prints no banner."""

import os

os.environ["LITELLM_MODE"] = "PRODUCTION"
for table in ("MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "BLOG_POSTS", "POLICY_TEMPLATES"):
    os.environ[f"LITELLM_LOCAL_{table}"] = "True"

import litellm  # noqa: E402

litellm.disable_hf_tokenizer_download = True
litellm.suppress_debug_info = True

__all__ = ["litellm"]
