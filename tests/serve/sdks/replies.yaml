# What scripts/serve-clients.sh gives every SDK.
- { when: { result: weather, result_text: sunny }, text: Take a hat. }
- when: { prompt: "Weather?", tool: weather }
  tool_calls: [{ name: weather, arguments: { city: Paris } }]
- { when: { prompt: Count. }, pieces: ["One, ", "two, ", three.] }
- { when: { prompt: Break off. }, pieces: ["One, ", "two, ", three.], fault: abort, pace_ms: 50 }
- { when: { prompt: Fail with 400. }, error: { status: 400, message: It failed. } }
- { when: { prompt: Fail with 401. }, error: { status: 401, message: It failed. } }
- { when: { prompt: Fail with 403. }, error: { status: 403, message: It failed. } }
- { when: { prompt: Fail with 404. }, error: { status: 404, message: It failed. } }
- { when: { prompt: Fail with 408. }, error: { status: 408, message: It failed. } }
- { when: { prompt: Fail with 409. }, error: { status: 409, message: It failed. } }
- { when: { prompt: Fail with 413. }, error: { status: 413, message: It failed. } }
- { when: { prompt: Fail with 422. }, error: { status: 422, message: It failed. } }
- { when: { prompt: Fail with 429. }, error: { status: 429, message: It failed. } }
- { when: { prompt: Fail with 500. }, error: { status: 500, message: It failed. } }
- { when: { prompt: Fail with 502. }, error: { status: 502, message: It failed. } }
- { when: { prompt: Fail with 503. }, error: { status: 503, message: It failed. } }
- { when: { prompt: Fail with 504. }, error: { status: 504, message: It failed. } }
- { when: { prompt: Fail with 529. }, error: { status: 529, message: It failed. } }
