"""A reveal.js deck for each chapter, chosen from its page with no extra authoring."""
