general_group: {names: [general, overall impression, the film as a whole]}
overall: {group: general_group, names: [overall, overall enjoyment, general verdict, entertainment value, general sentiment], examples: [a masterpiece, terrible movie]}
loyalty: {group: general_group, names: [recommendation, rewatch value, would watch again, word of mouth, loyalty], examples: [go see it, skip it]}
story_group: {names: [story, writing, narrative]}
plot: {group: story_group, names: [plot, storyline, twists and logic, plot holes, originality], examples: [gripping plot, predictable]}
dialogue: {group: story_group, names: [dialogue, script, screenplay, lines, quality of writing], examples: [witty script, clunky lines]}
ending: {group: story_group, names: [ending, finale, final act, conclusion, resolution], examples: [perfect ending, fizzles out]}
people_group: {names: [cast and characters, performances, people on screen]}
acting: {group: people_group, names: [acting, performances, cast, casting, chemistry], examples: [superb lead, wooden acting]}
characters: {group: people_group, names: [characters, character development, heroes and villains, character arcs, characterisation], examples: [great villain, nobody to root for]}
craft_group: {names: [filmmaking, direction and editing, craft]}
direction: {group: craft_group, names: [direction, director's vision, tone and style, staging, directing], examples: [assured direction, tonal mess]}
pacing: {group: craft_group, names: [pacing, runtime, editing, length, slow stretches], examples: [flew by, an hour too long]}
look_group: {names: [sight and sound, production values, audiovisuals]}
visuals: {group: look_group, names: [cinematography, visuals, sets and costumes, photography, production design], examples: [beautifully shot, too dark to see]}
effects: {group: look_group, names: [special effects, CGI, action and stunts, VFX, action scenes], examples: [amazing stunts, cheap CGI]}
music: {group: look_group, names: [music and sound, score, soundtrack, sound mix, songs], examples: [haunting score, can't hear a word]}
impact_group: {names: [impact, audience reaction, effect on the viewer]}
humour: {group: impact_group, names: [humour, comedy, jokes, laughs, comic value], examples: [hilarious, jokes fall flat]}
emotion: {group: impact_group, names: [emotional impact, tension and scares, feelings, suspense, how moving it is], examples: [made me cry, not scary]}
