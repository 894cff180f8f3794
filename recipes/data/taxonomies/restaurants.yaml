general_group: {names: [general, overall impression, general opinion, overall experience, satisfaction and loyalty]}
overall: {group: general_group, names: [overall, overall experience, general satisfaction, overall verdict, dining experience, restaurant in general, expectations met], examples: [great experience, total disappointment, a hidden gem, nothing special]}
loyalty: {group: general_group, names: [loyalty, recommendation, would return, intent to return, repeat visits, recommend or avoid, customer churn], examples: [will be back, never coming again, can't recommend it, go somewhere else]}
food_group: {names: [food, food quality, cuisine, dishes, food and cooking, kitchen quality]}
taste: {group: food_group, names: [taste, flavour, food taste, seasoning, how good the food is, bland or tasty food, deliciousness], examples: [delicious, way too salty, no flavour, the food was great]}
cooking: {group: food_group, names: [cooking and texture, preparation, doneness, texture, overcooked or undercooked, cooking execution, greasy or soggy food], examples: [perfectly cooked, burnt chicken, tough and dry, soggy fries]}
temperature: {group: food_group, names: [food temperature, serving temperature, cold food, served hot, hot or cold, lukewarm dishes, heat of the dish], examples: [arrived cold, piping hot, lukewarm soup, still warm]}
freshness: {group: food_group, names: [freshness, ingredients, ingredient quality, fresh or stale, made from scratch, sourcing, pre-made food], examples: [very fresh, tasted frozen, homemade sauce, stale bread]}
portion: {group: food_group, names: [portion size, portions, quantity, serving size, amount of food, small portions, how filling], examples: [huge portions, tiny serving, left hungry, plenty to share]}
presentation: {group: food_group, names: [presentation, plating, food appearance, look of the dishes, visual appeal, garnish and plating, sloppy plating], examples: [beautifully plated, looked amazing, thrown on the plate, looked unappetising]}
authenticity: {group: food_group, names: [authenticity and creativity, originality, authenticity, culinary style, innovation, traditional cooking, generic food], examples: [really authentic, so creative, not real Italian, nothing original]}
menu_group: {names: [menu, menu options, food selection, choice and availability, what is on offer]}
variety: {group: menu_group, names: [menu variety, selection, choice, range of dishes, limited menu, menu options, specials and tasting menus], examples: [lots of options, small menu, extensive breakfast menu, great specials]}
dietary: {group: menu_group, names: [dietary options, special diets, vegetarian and vegan, allergies, healthy choices, gluten-free options, nutrition], examples: [good vegan options, no gluten free menu, healthy food, allergen sheet]}
availability: {group: menu_group, names: [item availability, sold out items, out of stock, unavailable dishes, ran out, discontinued dishes, menu availability], examples: [they were out of it, no longer on the menu, sold out by noon, always in stock]}
drinks_group: {names: [drinks, beverages, bar, drinks and bar, beverage programme]}
alcohol: {group: drinks_group, names: [alcoholic drinks, cocktails, wine and beer, bar drinks, wine list, weak drinks, beer selection], examples: [killer martini, watered down, great wine pairing, few beers on tap]}
soft: {group: drinks_group, names: [non-alcoholic drinks, coffee and tea, soft drinks, coffee, hot drinks, juices and sodas, tea], examples: [great latte, refreshing tea, flat soda, burnt coffee]}
service_group: {names: [service, staff, customer service, staff and service, hospitality, front of house]}
quality: {group: service_group, names: [service quality, service in general, table service, professionalism, staff competence, poor service, standard of service], examples: [excellent service, service was poor, knowledgeable server, seemed confused]}
attitude: {group: service_group, names: [staff attitude, friendliness, courtesy, rude staff, manners, warmth of welcome, how we were treated], examples: [friendly waitress, very rude, had an attitude, charming staff]}
attention: {group: service_group, names: [attentiveness, server attention, refills and check-ins, being ignored, responsiveness, table care, inattentive staff], examples: [never refilled my water, attentive server, had to ask three times, hardly saw our waiter]}
complaints: {group: service_group, names: [complaint handling, management, manager response, service recovery, problem resolution, apologies and compensation, unresolved complaints], examples: [manager made it right, no apology, never heard back, blamed it on me]}
timing_group: {names: [waiting and speed, wait times, timing, speed, delays]}
speed: {group: timing_group, names: [speed of service, food wait time, slow service, pacing, kitchen delays, promptness, rushed or slow], examples: [took forever, served quickly, an hour for dinner, felt rushed]}
wait: {group: timing_group, names: [wait for a table, seating wait, queue, lines, time to be seated, waiting list, long wait], examples: [seated immediately, 30 minute wait, long line, no wait]}
orders_group: {names: [ordering and booking, orders, reservations and orders, order handling, booking and takeout]}
accuracy: {group: orders_group, names: [order accuracy, wrong order, missing items, order mistakes, correct order, forgotten dishes, mix-ups], examples: [got our order wrong, forgot the drinks, exactly as ordered, missing sauce]}
reservation: {group: orders_group, names: [reservations, booking, table booking, seating policy, lost reservation, table allocation, group bookings], examples: [lost our reservation, easy to book, won't take reservations, no table for us]}
takeout: {group: orders_group, names: [takeout and delivery, takeaway, delivery, to-go orders, pickup, curbside service, ordering process], examples: [quick pickup, delivery was late, easy to order, badly packed]}
cost_group: {names: [price, cost, pricing and billing, money matters, value and deals]}
value: {group: cost_group, names: [value for money, price, prices, affordability, overpriced, cost, price versus quality], examples: [super cheap, overpriced, worth the money, fair prices]}
billing: {group: cost_group, names: [billing, the bill, payment, extra charges, overcharging, check and tip, payment methods], examples: [charged twice, wrong bill, cash only, hidden charge]}
deals: {group: cost_group, names: [deals and promotions, happy hour, discounts, coupons, special offers, rewards programme, freebies], examples: [great happy hour, coupon refused, rewards expire, free appetizer]}
ambience_group: {names: [ambience, atmosphere, setting, environment, look and feel, dining room]}
atmosphere: {group: ambience_group, names: [atmosphere, vibe, ambience, mood, feel of the place, crowd and energy, entertainment], examples: [cool vibe, great for a date, felt like a chain, fun place]}
decor: {group: ambience_group, names: [decor, interior design, furnishings, lighting and decor, view and setting, look of the place, shabby interior], examples: [beautiful decor, a little shabby, nice view, too dark]}
noise: {group: ambience_group, names: [noise and music, noise level, loudness, music, acoustics, too loud, background music], examples: [very loud, could not talk, fun music, nice and quiet]}
seating: {group: ambience_group, names: [seating, space and comfort, tables, crowding, patio and outdoor seating, cramped seating, dining area], examples: [very tight, lovely patio, not enough seats, comfy booths]}
hygiene_group: {names: [hygiene, cleanliness and safety, sanitation, health standards, cleanliness]}
clean: {group: hygiene_group, names: [cleanliness, dirty tables, hygiene, clean premises, restrooms, sanitation, dirt and smells], examples: [sticky tables, spotless, dirty floors, filthy bathroom]}
safety: {group: hygiene_group, names: [food safety, food poisoning, contamination, foreign objects, illness after eating, health risks, hair or bugs in food], examples: [got sick, hair in my salad, bug in the sauce, never got ill]}
access_group: {names: [location and facilities, convenience, access, location and amenities, practicalities]}
location: {group: access_group, names: [location, neighbourhood, convenience of location, proximity, ease of finding, where it is, distance], examples: [convenient location, right around the corner, hard to find, worth the drive]}
parking: {group: access_group, names: [parking, car park, valet, parking availability, parking lot, parking problems, validation], examples: [easy parking, nowhere to park, free valet, gravel lot]}
facilities: {group: access_group, names: [facilities, amenities, wifi and extras, on-site features, games and equipment, guest facilities, missing amenities], examples: [wifi is bad, plenty of pool tables, changing tables, no wifi]}
hours: {group: access_group, names: [opening hours, hours, closing time, business hours, late opening, closed early, schedule], examples: [open late, closed early, not open for dinner, turned the lights on]}
