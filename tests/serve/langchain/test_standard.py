"""LangChain's standard suite for a chat model, on three wires, answered from replies.yaml."""

from langchain_anthropic import ChatAnthropic
from langchain_openai import ChatOpenAI
from langchain_tests.integration_tests import ChatModelIntegrationTests


class Standard(ChatModelIntegrationTests):
    """What all three can do. The suite finds tools, tool choice and structured output by itself."""

    __test__ = False

    supports_anthropic_inputs = True
    supports_image_inputs = True
    supports_image_urls = True
    supports_pdf_inputs = True
    usage_details = ()

    @property
    def supported_usage_metadata_details(self):
        return {"invoke": self.usage_details, "stream": self.usage_details}

    def ask(self, *, stream=False):
        model = self.chat_model_class(**self.chat_model_params)
        if not stream:
            return model.invoke("Count the tokens.")
        first, *rest = model.stream("Count the tokens.")
        return first + rest

    invoke_with_audio_input = invoke_with_audio_output = invoke_with_reasoning_output = ask
    invoke_with_cache_read_input = invoke_with_cache_creation_input = ask


class TestOpenAIChat(Standard):
    __test__ = True

    chat_model_class = ChatOpenAI
    model_override_value = "gpt-5"
    supports_audio_inputs = True
    supports_json_mode = True
    usage_details = ("audio_input", "audio_output", "cache_read_input", "reasoning_output")

    @property
    def chat_model_params(self):
        return {"model": "gpt-5-mini", "stream_usage": True}


class TestOpenAIResponses(Standard):
    __test__ = True

    chat_model_class = ChatOpenAI
    model_override_value = "gpt-5"
    supports_image_tool_message = True
    supports_json_mode = True
    supports_pdf_tool_message = True
    usage_details = ("cache_read_input", "reasoning_output")

    @property
    def chat_model_params(self):
        return {"model": "gpt-5-mini", "use_responses_api": True}


class TestAnthropic(Standard):
    __test__ = True

    chat_model_class = ChatAnthropic
    model_override_value = "claude-sonnet-4-5"
    supports_image_tool_message = True
    supports_pdf_tool_message = True
    usage_details = ("cache_creation_input", "cache_read_input")

    @property
    def chat_model_params(self):
        return {"model": "claude-haiku-4-5"}
