# The model's side of each conversation, on every wire.
- when: { prompt: Bergen, result: false }
  thinking: One city, so one forecast will do.
  tool_calls: [{ name: forecast, arguments: { city: Bergen } }]
- when: { prompt: Bergen, result: forecast, result_text: rain }
  value: { summary: Expect rain all weekend., pack: [raincoat] }

- when: { prompt: [Oslo, Seville], result: false }
  tool_calls:
    - { name: forecast, arguments: { city: Oslo } }
    - { name: forecast, arguments: { city: Seville } }
- when: { prompt: [Oslo, Seville], result: forecast }
  value: { summary: First snow and then sun., pack: [gloves, sun hat] }
