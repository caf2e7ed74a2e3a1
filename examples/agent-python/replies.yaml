# What the model says, on every wire.
- when: { prompt: [Oslo, Lima], tool: temperature, result: false }
  thinking: I need both temperatures.
  tool_calls:
    - { name: temperature, arguments: { city: Oslo } }
    - { name: temperature, arguments: { city: Lima } }

- when: { result: temperature, result_text: 22 °C }
  value: { warmest: Lima, celsius: 22 }
