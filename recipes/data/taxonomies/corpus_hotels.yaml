# The categories of MEMD and OATS hotels, each under several names.
price: {categories: ["*prices"], names: [price, prices, value for money, cost, room rate, value, fees and charges]}
cleanliness: {categories: ["*cleanliness"], names: [cleanliness, hygiene, housekeeping, cleaning, how clean it is, dirt and cleanliness]}
rooms: {categories: ["room*"], names: [rooms, room, guest rooms, room and amenities, accommodation, room quality, bedroom and bathroom]}
food: {categories: ["food_drinks*"], names: [food and drink, food, breakfast and dining, food and beverage, meals, restaurant and bar, catering]}
facilities: {categories: ["facilities*"], names: [facilities, hotel facilities, pool and gym, common areas, amenities, shared facilities]}
service: {categories: ["service*"], names: [staff and service, staff, service, customer service, front desk and staff, hospitality, employees]}
location: {categories: ["location*"], names: [location, neighbourhood, surroundings, location and transport, area, distance to sights]}
design: {categories: ["hotel?design_features"], names: [building and design, style, architecture, decor, look of the building]}
comfort: {categories: ["hotel?comfort"], names: [atmosphere, peace and quiet, ambience, calm and safety]}
overall: {categories: ["hotel?general"], names: [overall, general, overall experience, the hotel in general, the stay as a whole, overall satisfaction]}
