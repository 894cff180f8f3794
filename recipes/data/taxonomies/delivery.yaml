general_group: {names: [general, overall impression, the courier as a whole]}
overall: {group: general_group, names: [overall, overall satisfaction, general verdict, courier rating, general sentiment], examples: [great courier, worst company]}
loyalty: {group: general_group, names: [loyalty, recommendation, repeat use, switching courier, intent to reuse], examples: [never using again, my go-to]}
time_group: {names: [timing, speed and scheduling, delivery times]}
speed: {group: time_group, names: [delivery speed, delays, transit time, punctuality, late deliveries], examples: [came a day early, a week late]}
slot: {group: time_group, names: [delivery slots, scheduling, time windows, redelivery, rescheduling options], examples: [one-hour window, waited in all day]}
parcel_group: {names: [parcel handling, condition and safety, care of goods]}
damage: {group: parcel_group, names: [parcel condition, damage, careful handling, broken goods, condition on arrival], examples: [arrived crushed, not a scratch]}
lost: {group: parcel_group, names: [lost parcels, missing items, non-delivery, loss and theft, shipment security], examples: [never arrived, never lost one]}
door_group: {names: [doorstep service, last mile, drivers and drop-off]}
driver: {group: door_group, names: [drivers, courier behaviour, driver attitude, delivery staff, rider conduct], examples: [friendly driver, rude courier]}
dropoff: {group: door_group, names: [drop-off, delivery instructions, safe place, wrong address, delivery attempts], examples: [left in the rain, didn't knock]}
pickup: {group: door_group, names: [collection points, lockers, parcel shops, pickups and depots, collection service], examples: [handy locker, depot miles away]}
info_group: {names: [information, tracking and app, digital service]}
tracking: {group: info_group, names: [tracking, notifications, status updates, shipment visibility, ETA accuracy], examples: [live map, no updates]}
booking: {group: info_group, names: [booking, app and website, labels and forms, ordering online, booking process], examples: [booked in a minute, label won't print]}
cost_group: {names: [cost, prices and compensation, money matters]}
price: {group: cost_group, names: [price, delivery fees, shipping rates, surcharges, value for money], examples: [cheap rates, fees add up]}
refund: {group: cost_group, names: [refunds, compensation, claims, reimbursement, money back], examples: [refunded at once, claim rejected]}
service_group: {names: [service, customer care, help]}
support: {group: service_group, names: [customer support, helpline, complaint handling, contacting the courier, live chat], examples: [can't reach a human, quick reply]}
