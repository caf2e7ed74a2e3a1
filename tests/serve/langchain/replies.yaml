- when: { prompt: magic_function(3) }
  tool_calls: [{ name: magic_function, arguments: { input: 3 } }]
- when: { tool: greeting_generator }
  tool_calls: [{ name: greeting_generator, arguments: { answer_style: pirate } }]
- when: { prompt: weather, result: false }
  tool_calls: [{ name: get_weather, arguments: { location: San Francisco } }]
- when: { prompt: 你好啊集团 }
  tool_calls: [{ name: unicode_customer, arguments: { customer_name: 你好啊集团, description: Technology } }]
- when: { prompt: こんにちは株式会社 }
  tool_calls: [{ name: unicode_customer, arguments: { customer_name: こんにちは株式会社, description: Trade } }]
- when: { prompt: joke }
  value: { setup: "Why did the cat sit on the router?", punchline: It wanted a warm connection. }
