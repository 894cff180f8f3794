general_group: {names: [general, overall impression, the game as a whole]}
overall: {group: general_group, names: [overall, overall enjoyment, general verdict, fun factor, general sentiment], examples: [masterpiece, boring game]}
loyalty: {group: general_group, names: [loyalty, recommendation, player retention, quitting, intent to keep playing], examples: [must buy, uninstalled]}
play_group: {names: [gameplay, game design, how it plays]}
mechanics: {group: play_group, names: [mechanics, combat and systems, core gameplay, gameplay loop, level design], examples: [satisfying combat, repetitive missions]}
controls: {group: play_group, names: [controls, camera and input, interface and menus, responsiveness, controller support], examples: [tight controls, awful camera]}
difficulty: {group: play_group, names: [difficulty, balance, progression, grind, challenge], examples: [tough but fair, endless grind]}
content_group: {names: [content, story and world, game content]}
story: {group: content_group, names: [story, characters, narrative, writing and dialogue, plot], examples: [gripping story, flat characters]}
length: {group: content_group, names: [amount of content, game length, replayability, endgame, longevity], examples: [hundreds of hours, over too soon]}
presentation_group: {names: [presentation, graphics and sound, audiovisuals]}
graphics: {group: presentation_group, names: [graphics, visuals, art style, animation, visual quality], examples: [looks stunning, muddy textures]}
audio: {group: presentation_group, names: [audio, music, soundtrack, voice acting, sound design], examples: [great score, wooden voices]}
tech_group: {names: [technical quality, bugs and performance, technical state]}
bugs: {group: tech_group, names: [bugs, crashes, glitches, stability, patches and fixes], examples: [save corrupted, no bugs at all]}
performance: {group: tech_group, names: [performance, frame rate, optimisation, loading times, stutter], examples: [smooth 60fps, runs badly]}
online_group: {names: [online play, multiplayer, online experience]}
servers: {group: online_group, names: [servers, matchmaking, netcode, lag and disconnects, online connectivity], examples: [instant matches, kicked again]}
community: {group: online_group, names: [community, player behaviour, cheating, toxicity, moderation], examples: [friendly players, full of hackers]}
cost_group: {names: [cost, price and monetisation, spending]}
price: {group: cost_group, names: [price, value for money, game cost, DLC pricing, worth the money], examples: [worth full price, wait for a sale]}
monetisation: {group: cost_group, names: [microtransactions, in-game purchases, pay to win, loot boxes and passes, monetisation], examples: [cosmetics only, cash grab]}
