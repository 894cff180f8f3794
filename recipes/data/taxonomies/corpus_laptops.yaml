# The categories of MEMD laptops, each under several names.
price: {categories: ["*#price"], names: [price, value for money, cost, pricing]}
keyboard: {categories: ["keyboard#*"], names: [keyboard, keys and typing, keyboard and trackpad, input devices]}
battery: {categories: ["battery#*", "power_supply#*"], names: [battery, battery life, battery and charging, power]}
screen: {categories: ["display#*"], names: [screen, display, screen quality, monitor]}
software: {categories: ["software#*", "os#*"], names: [software, operating system and apps, programs, apps]}
support: {categories: ["support#*", "warranty#*"], names: [support, customer service, technical support, warranty and repairs]}
shipping: {categories: ["shipping#*"], names: [delivery, shipping, shipping and packaging]}
multimedia: {categories: ["multimedia_devices#*"], names: [speakers and webcam, sound, audio, multimedia]}
storage: {categories: ["hard_disc#*", "memory#*"], names: [storage and memory, storage, disk and RAM, memory]}
connectivity: {categories: ["ports#*", "laptop#connectivity"], names: [connectivity, ports, ports and wifi, connections]}
brand: {categories: ["company#*"], names: [brand, manufacturer, the company]}
performance: {categories: ["cpu#*", "laptop#operation_performance"], names: [performance, speed, how well it runs, speed and performance]}
design: {categories: ["laptop#design_features", "laptop#portability"], names: [design, size and weight, design and portability, looks and form]}
quality: {categories: ["laptop#quality"], names: [quality, build quality, durability, reliability]}
usability: {categories: ["laptop#usability"], names: [ease of use, usability, user friendliness, setup and use]}
overall: {categories: ["laptop#general"], names: [overall, general, the product in general, overall opinion]}
