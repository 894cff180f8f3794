general_group: {names: [general opinion, overall impression, general feedback, satisfaction and loyalty, overall verdict]}
overall: {group: general_group, names: [overall satisfaction, overall, general impression, laptop as a whole, overall verdict, happy or disappointed, general sentiment], examples: [love this laptop, great computer, very happy with my purchase, worst laptop ever]}
loyalty: {group: general_group, names: [recommendation, loyalty, would buy again, repurchase intent, recommend or avoid, brand loyalty, keeping or returning, likelihood to recommend], examples: [highly recommend it, I'm returning this, won't be my last, stay away]}
suitability: {group: general_group, names: [suitability, use cases, fit for purpose, work and school use, everyday use, meets my needs, intended use], examples: [perfect for college, great for everyday tasks, fits my needs, good for a small business]}
cost_group: {names: [cost, price and value, pricing, money, affordability]}
price: {group: cost_group, names: [price, pricing, affordability, too expensive, discounts and sales, purchase price, price point], examples: [reasonable price, pricey, got it on sale, doesn't break the bank]}
value: {group: cost_group, names: [value for money, value, worth the price, bang for the buck, deals, price to performance, cost effectiveness], examples: [worth every penny, great deal, excellent for the money, not worth it]}
performance_group: {names: [performance, speed and power, computing power, system performance, processing and graphics]}
speed: {group: performance_group, names: [speed, general performance, responsiveness, lag and slowdowns, multitasking, snappiness, how well it runs], examples: [super fast, runs smoothly, no hiccups, painfully slow]}
boot: {group: performance_group, names: [startup, boot time, boot and wake, sleep and resume, power-on speed, startup and shutdown, wake problems], examples: [boots in seconds, powers up quickly, won't wake from sleep, slow to start]}
processor: {group: performance_group, names: [processor, CPU, processing power, chip, processor and specs, cores and clock speed, hardware specs], examples: [fast CPU, the i7 is powerful, enough processor power, weak specs]}
graphics: {group: performance_group, names: [gaming and graphics, gaming, graphics card, GPU, frame rates, game performance, video card], examples: [games run smoothly, 60 fps on high, not for gaming, low frames]}
thermals: {group: performance_group, names: [heat and fan noise, cooling, overheating, fans, temperature, thermals, noise level], examples: [gets very warm, loud fan, stays cool and quiet, runs hot]}
capacity_group: {names: [memory and storage, capacity, RAM and disk, internal components, storage and upgrades]}
memory: {group: capacity_group, names: [memory, RAM, memory size, system memory, not enough RAM, memory capacity, installed RAM], examples: [plenty of RAM, only 4GB, 16 gigs is great, runs out of memory]}
storage: {group: capacity_group, names: [storage, SSD, hard drive, disk space, drive speed, storage capacity, drives], examples: [fast SSD, not enough space, slow hard drive, plenty of storage]}
upgrades: {group: capacity_group, names: [upgradability, upgrades, expandability, adding RAM or drives, soldered parts, expansion options, future upgrades], examples: [easy to upgrade, can't add RAM, spare drive slot, highly upgradable]}
media_group: {names: [display and sound, screen and audio, multimedia, audiovisual quality, 'screen, speakers and camera']}
display: {group: media_group, names: [display, screen, screen quality, brightness and color, resolution, screen size, picture quality, panel], examples: [gorgeous screen, a bit dim, sharp text, poor viewing angles]}
audio: {group: media_group, names: [sound, speakers, audio quality, volume, sound quality, speakers and microphone, audio problems], examples: [speakers sound great, too quiet, tinny audio, gets really loud]}
camera: {group: media_group, names: [webcam, camera, video call quality, camera quality, built-in camera, photo and video capture, front camera], examples: [grainy webcam, good camera, only 720p, no camera]}
input_group: {names: [input devices, keyboard and touch, controls, typing and pointing, input methods]}
keyboard: {group: input_group, names: [keyboard, typing, keys, key travel, keyboard backlight, keys and buttons, typing feel], examples: [great keyboard, keys are shallow, backlit keys, letters hard to see]}
touchpad: {group: input_group, names: [touchpad, trackpad, pointer control, gestures, mouse pad, cursor, clickpad], examples: [smooth trackpad, touchpad is jumpy, gestures work well, off-center pad]}
touch: {group: input_group, names: [touchscreen and pen, touchscreen, stylus, pen input, touch response, drawing and inking, touch controls], examples: [responsive touchscreen, pen won't pair, great for sketching, love the touch bar]}
biometrics: {group: input_group, names: [biometric login, fingerprint reader, face recognition, sign-in, biometrics, Windows Hello, unlocking], examples: [fingerprint reader is quick, recognizes my face, scanner fails, logs in instantly]}
power_group: {names: [power, battery and charging, battery and power, energy, battery and charger]}
battery: {group: power_group, names: [battery life, battery, runtime, battery drain, hours per charge, endurance, power efficiency], examples: [lasts all day, drains fast, over 10 hours, poor battery life]}
charging: {group: power_group, names: [charging, charger, power adapter, charging speed, power cord, charging problems, fast charge], examples: [charges quickly, stopped charging, bulky adapter, 80% in an hour]}
design_group: {names: [design, physical design, look and feel, form factor, design and portability]}
look: {group: design_group, names: [appearance, looks, style, aesthetics, color and finish, styling, visual design], examples: [sleek design, beautiful finish, looks dated, love the color]}
size: {group: design_group, names: [size and weight, portability, weight, thinness, bulkiness, compactness, ease of carrying], examples: [thin and light, too heavy, easy to carry, a bit bulky]}
versatility: {group: design_group, names: [versatility, 2-in-1 modes, tablet mode, convertibility, flexibility, features and modes, functions], examples: [flips into a tablet, very versatile, does it all, awkward to detach]}
quality_group: {names: [quality, build and reliability, product quality, durability and defects, hardware quality]}
build: {group: quality_group, names: [build quality, construction, materials, sturdiness, chassis and hinge, premium feel, workmanship], examples: [feels solid, cheap plastic, hinge broke, premium build]}
reliability: {group: quality_group, names: [reliability, defects, crashes and freezes, hardware failure, stability, malfunctions, longevity], examples: [no issues so far, keeps freezing, blue screen, died after a year]}
connectivity_group: {names: [connectivity, ports and wireless, connections, I/O and networking, external connections]}
ports: {group: connectivity_group, names: [ports, USB ports, inputs and outputs, card reader, port selection, I/O, slots and jacks], examples: [plenty of ports, only two USB, full-size SD slot, needs an adapter]}
wireless: {group: connectivity_group, names: [wifi and bluetooth, wifi, wireless, networking, internet connection, bluetooth, connection drops], examples: [wifi keeps dropping, connected right away, slow network speeds, bluetooth pairs easily]}
software_group: {names: [software and usability, software, user experience, system and apps, software and setup]}
os: {group: software_group, names: [operating system, OS, Windows or macOS, system updates, S mode, drivers and firmware, platform], examples: [love the OS, S mode is limiting, endless updates, Chrome OS is simple]}
apps: {group: software_group, names: [apps, applications, programs, preinstalled software, bloatware, app compatibility, bundled software], examples: [no bloatware, Office works well, app not available, too many pop-ups]}
setup: {group: software_group, names: [setup, initial setup, ease of setup, data transfer, getting started, configuration, out-of-box experience], examples: [setup was a breeze, files transferred perfectly, took hours to set up, walks you through it]}
ease: {group: software_group, names: [ease of use, usability, user friendliness, learning curve, simplicity, navigation, intuitiveness], examples: [easy to use, takes getting used to, easy to learn, confusing]}
service_group: {names: [service and purchase, customer service, buying experience, retailer and support, sales and after-sales]}
support: {group: service_group, names: [customer support, tech support, warranty and repairs, after-sales service, repair service, help desk, returns and exchanges], examples: [support was no help, repair cost too much, great customer care, fixed it quickly]}
staff: {group: service_group, names: [sales staff, store service, salespeople, in-store help, sales advice, store employees, shopping assistance], examples: [staff were helpful, answered all my questions, never mentioned it, pushy salesperson]}
delivery: {group: service_group, names: [delivery and packaging, shipping, delivery, order fulfilment, packaging, box contents, shipping speed], examples: [quick delivery, arrived next morning, well packaged, order was delayed]}
listing: {group: service_group, names: [listing accuracy, as described, product description, item condition, refurbished condition, wrong specs, advertised features], examples: [not as advertised, looked brand new, different specs than listed, wrong color]}
